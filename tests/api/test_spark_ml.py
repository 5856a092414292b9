import os

import pytest
from planted import documents
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import SQLTransformer

import wsd


def labels_of(frame):
    return [[tuple(label) for label in row.labels] for row in frame.orderBy("n").collect()]


def test_a_pipeline_fits_transforms_saves_and_loads(spark, model, texts, seeds, tmp_path):
    texts = [*texts, None, ""]
    frame = spark.createDataFrame(list(enumerate(texts)), "n int, body string")
    rename = SQLTransformer(statement="SELECT n, body AS `the.text` FROM __THIS__")
    estimator = wsd.SenseEstimator(seeds=seeds, inputCol="the.text")
    Pipeline(stages=[rename, estimator]).save(str(tmp_path / "unfitted"))
    files = set(os.listdir(spark.sparkContext._temp_dir))
    fitted = Pipeline.load(str(tmp_path / "unfitted")).fit(frame)
    assert set(os.listdir(spark.sparkContext._temp_dir)) <= files
    fitted.save(str(tmp_path / "fitted"))
    fitted = PipelineModel.load(str(tmp_path / "fitted"))
    assert labels_of(fitted.transform(frame)) == model.label_many(texts)
    [stage] = (tmp_path / "fitted/stages").glob("1_*")
    assert wsd.load(stage).label(texts[0]) == model.label(texts[0])


def test_fitting_on_examples(spark, tmp_path):
    rows = []
    for row in documents(60, words=["crane"]):
        start = row["text"].lower().index("crane")
        rows.append(("crane", row["text"], start, start + 5, row["sense"]))
    examples = spark.createDataFrame(rows, ["target", "text", "start_char", "end_char", "sense"])
    config = {"analysis": "surface", "min_confidence": 0.6, "case_sensitive": True}
    wsd.SenseEstimator(config=config).save(str(tmp_path / "unfitted"))
    files = set(os.listdir(spark.sparkContext._temp_dir))
    fitted = wsd.SenseEstimator.load(str(tmp_path / "unfitted")).fit(examples)
    assert set(os.listdir(spark.sparkContext._temp_dir)) <= files
    crane = fitted.model.targets["crane"]
    assert (crane.target.min_confidence, crane.target.case_sensitive) == (0.6, True)
    assert (crane.analysis.depth, crane.uses_document) == ("surface", False)
    frame = spark.createDataFrame([(0, "A crane in the marsh reeds.")], ["n", "text"])
    assert fitted.transform(frame).first().labels[0].sense == "bird"


def test_wrong_columns_are_named_before_any_job(spark, model):
    frame = spark.createDataFrame([(1, "A crane.")], ["labels", "body"])
    with pytest.raises(wsd.InputError, match='"text" among "labels", "body"'):
        wsd.SenseModel(model, outputCol="senses").transform(frame)
    with pytest.raises(wsd.InputError, match='"labels" exists'):
        wsd.SenseModel(model, inputCol="body").transform(frame)
    with pytest.raises(wsd.InputError, match="Give seeds or config"):
        wsd.SenseEstimator(inputCol="body").fit(frame)
