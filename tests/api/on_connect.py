"""The client of test_connect.py. It reads what to do as JSON, and prints what came of it."""

import json
import sys

from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import SparkSession

import wsd
from wsd.model.stored import digest_of

folder, asked = sys.argv[1], json.load(sys.stdin)
spark = SparkSession.builder.remote(asked["server"]).getOrCreate()
frame = spark.createDataFrame(list(enumerate(asked["texts"])), "n int, text string")


def labels_by(stage):
    return [row.labels for row in stage.transform(frame).orderBy("n").collect()]


fitted = Pipeline(stages=[wsd.SenseEstimator(seeds=asked["seeds"])]).fit(frame)
columns = (
    "id string, target string, text string, start_char int, end_char int, senses array<string>"
)
examples = spark.createDataFrame([row[:6] for row in asked["examples"]], columns)
said = {
    "labels": labels_by(fitted),
    "seeded": digest_of(fitted.stages[0].model.targets["crane"]),
    "trained": digest_of(
        wsd.SenseEstimator(analysis="surface").fit(examples).model.targets["crane"]
    ),
}
if spark.version >= "4":
    for _ in range(2):
        fitted.write().overwrite().save(f"{folder}/pipeline")
    said["reloaded"] = labels_by(PipelineModel.load(f"{folder}/pipeline"))
try:
    wsd.label_store(spark, corpus=folder, store=f"{folder}/store")
except wsd.InputError as error:
    said["refusal"] = str(error)
print(json.dumps(said))
