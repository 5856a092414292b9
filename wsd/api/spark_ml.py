"""A Spark ML Estimator and Model. They use the caller's session, and need no Delta."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import ml
from pyspark.ml.param import Param, Params
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import (
    DefaultParamsReadable,
    DefaultParamsReader,
    DefaultParamsWritable,
    DefaultParamsWriter,
)
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StringType

from wsd.api.fitting import Seeds, Settings, checked_config, learned, with_seeds
from wsd.api.model import FILE_IN_FOLDER, LABEL, Model, load
from wsd.api.texts import occurrence_tables
from wsd.config import SHARED_KEYS, Config
from wsd.errors import InputError
from wsd.inventory import Inventory
from wsd.learning.targets import training_targets
from wsd.readers.columns import list_columns
from wsd.readers.examples import read_examples
from wsd.readers.options import ReadOptions
from wsd.records import Example
from wsd.spark.frames import cached, column_named, spark_schema
from wsd.spark.hadoop import HadoopFiles
from wsd.spark.learn import learn
from wsd.spark.progress import progress
from wsd.spark.train import train
from wsd.text.analysis import analysis_for
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import OCCURRENCES, example_table

MAX_EXAMPLES = 200_000
_EXAMPLE_COLUMNS = ("id", "target", "start_char", "end_char", "sense", "senses", "pos")


class _Columns(HasInputCol, HasOutputCol):
    def _set_columns(self, input: str, output: str) -> None:
        self._set(inputCol=input, outputCol=output)

    def _text(self, dataset: DataFrame) -> Column:
        name = self.getInputCol()
        if name not in dataset.columns or not isinstance(dataset.schema[name].dataType, StringType):
            raise InputError(
                f'No column of strings is named "{name}" among {list_columns(dataset.columns)}. '
                "Name the one with the text as inputCol."
            )
        return column_named(name)


class SenseEstimator(
    ml.Estimator["SenseModel"], _Columns, DefaultParamsReadable, DefaultParamsWritable
):
    """With seeds, it learns from a DataFrame of documents. Without, from one of examples."""

    config: Param[Any] = Param(Params._dummy(), "config", "the configuration, as a dictionary")
    analysis: Param[str | None] = Param(Params._dummy(), "analysis", "surface or parsed")
    preset: Param[str | None] = Param(Params._dummy(), "preset", "eker or yarowsky")

    def __init__(
        self,
        *,
        seeds: Seeds | None = None,
        config: Settings | None = None,
        analysis: str | None = None,
        preset: str | None = None,
        inputCol: str = "text",
        outputCol: str = "labels",
    ) -> None:
        super().__init__()
        # A file is read now, so that a saved estimator does not depend on it.
        document = _document(checked_config(with_seeds(config, seeds), needs_seeds=bool(seeds)))
        self._set(config=document, analysis=analysis, preset=preset)
        self._set_columns(inputCol, outputCol)

    def _fit(self, dataset: DataFrame) -> "SenseModel":
        settings = {name: self.getOrDefault(name) for name in ("config", "analysis", "preset")}
        targets = checked_config(settings["config"], needs_seeds=False).targets
        if any(sense.seeds or sense.forms for target in targets for sense in target.senses) or (
            targets and {"sense", "senses"}.isdisjoint(dataset.columns)
        ):
            model = _from_seeds(dataset.select(self._text(dataset).alias("text")), **settings)
        else:
            model = _from_examples(dataset, self._text(dataset), **settings)
        return SenseModel(model, inputCol=self.getInputCol(), outputCol=self.getOutputCol())


class SenseModel(ml.Model, _Columns, DefaultParamsReadable, DefaultParamsWritable):
    """Keeps every row, and adds a column with an array of its labels. That takes no shuffle."""

    def __init__(
        self, model: Model | None = None, *, inputCol: str = "text", outputCol: str = "labels"
    ) -> None:
        super().__init__()
        self.model = model or Model({})
        self._set_columns(inputCol, outputCol)

    def _transform(self, dataset: DataFrame) -> DataFrame:
        if self.getOutputCol().lower() in map(str.lower, dataset.columns):
            raise InputError(f'The column "{self.getOutputCol()}" exists. Name another outputCol.')
        shared = dataset.sparkSession.sparkContext.broadcast(self.model)

        def label(texts: pa.Array) -> pa.Array:
            return shared.value.label_arrow(texts.to_pylist())

        labels = F.arrow_udf(label, ArrayType(spark_schema(LABEL)))  # type: ignore[call-overload]
        return dataset.withColumn(self.getOutputCol(), labels(self._text(dataset)))

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader(cls)

    def _repr_html_(self) -> str:
        return self.model._repr_html_()


class _Writer(DefaultParamsWriter):
    instance: SenseModel

    def saveImpl(self, path: str) -> None:
        super().saveImpl(path)
        self.instance.model.save(_model_file(path))


class _Reader(DefaultParamsReader):
    def load(self, path: str) -> SenseModel:
        instance = super().load(path)
        instance.model = load(_model_file(path))
        return instance


def _model_file(folder: str) -> str:
    """Spark has just used the folder, so it is on Hadoop's default file system if it names none."""
    return HadoopFiles().qualify(os.path.join(folder, FILE_IN_FOLDER))


def _from_seeds(texts: DataFrame, config: Settings, analysis: str, preset: str | None) -> Model:
    checked = checked_config(config, needs_seeds=True)
    depth = analysis_for(checked, analysis, preset, "surface")
    targets = [with_forms(target, checked.language) for target in checked.targets]
    forms = {target.name: forms_of(target) for target in targets}

    def find(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        strings = (text for batch in batches for text in batch[0].to_pylist())
        for table in occurrence_tables(strings, Finder(forms)):
            yield from table.to_batches()

    occurrences = cached(texts.mapInArrow(find, spark_schema(OCCURRENCES)))
    try:
        with progress("Finding the targets"):
            rows = occurrences.count()
        return learned(learn(occurrences, rows, targets, depth, preset))
    finally:
        occurrences.unpersist()


def _from_examples(
    dataset: DataFrame, text: Column, config: Settings | None, analysis: str, preset: str | None
) -> Model:
    checked, inventory = checked_config(config, needs_seeds=False), Inventory()
    depth = analysis_for(checked, analysis, preset, "parsed")
    examples = _examples(dataset, text)
    targets = training_targets(examples, checked, inventory)
    occurrences = dataset.sparkSession.createDataFrame(example_table(examples))
    return learned(train(occurrences, targets, depth, preset=preset, inventory=inventory))


def _examples(dataset: DataFrame, text: Column) -> list[Example]:
    """Through the reader of example files, which knows every way to mark a span."""
    if {"sense", "senses"}.isdisjoint(dataset.columns):
        raise InputError("Give seeds or config, or fit on examples, which have a column `sense`.")
    columns = [name for name in _EXAMPLE_COLUMNS if name in dataset.columns]
    table = dataset.select(text.alias("text"), *columns).limit(MAX_EXAMPLES + 1).toArrow()
    if len(table) > MAX_EXAMPLES:
        raise InputError(f"The DataFrame has over {MAX_EXAMPLES:,} examples. Fit on a sample.")
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    files = [("the DataFrame", sink.getvalue().to_pybytes())]
    return read_examples(files, ReadOptions(examples_format="parquet"), labelled=True)


def _document(config: Config) -> dict[str, Any]:
    """A checked configuration as plain data again, which Spark ML can save as JSON."""

    def by_name(records: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
        return {one["name"]: {k: v for k, v in one.items() if k != "name"} for one in records}

    fields = {key: value for key, value in asdict(config).items() if key != "origin"}
    unlisted = fields.pop("unlisted")
    targets = (one | {"senses": by_name(one["senses"])} for one in fields["targets"])
    return fields | {key: unlisted[key] for key in SHARED_KEYS} | {"targets": by_name(targets)}
