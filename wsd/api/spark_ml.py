"""A Spark ML Estimator and Model. They use the caller's session, and need no Delta."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import msgspec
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
from pyspark.sql.types import ArrayType, StringType

from wsd.api.fitting import (
    Paths,
    Seeds,
    Settings,
    as_paths,
    checked_config,
    checked_examples,
    learned,
    with_seeds,
)
from wsd.api.model import FILE_IN_FOLDER, LABEL, Model
from wsd.api.texts import occurrence_tables
from wsd.core.config import SHARED_KEYS, Config
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory
from wsd.core.records import Example
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.model import portable
from wsd.readers.examples.inventory import load_inventory
from wsd.readers.examples.reader import read_examples
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import list_columns
from wsd.spark.frames import cached, column_named, release, spark_schema
from wsd.spark.progress import progress
from wsd.spark.source import SparkSource
from wsd.system.compat import is_connect, share, text_function, to_arrow
from wsd.system.hadoop import HadoopFiles, escape_glob
from wsd.system.session import using
from wsd.text.finder import Finder
from wsd.text.occurrences import OCCURRENCES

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
    """It learns from a DataFrame of examples, or from one of documents with seeds or `examples`."""

    config: Param[Any] = Param(Params._dummy(), "config", "the configuration, as a dictionary")
    examples: Param[Any] = Param(Params._dummy(), "examples", "labelled examples, as lists")
    inventory: Param[Any] = Param(Params._dummy(), "inventory", "the inventory, as a dictionary")
    analysis: Param[str | None] = Param(Params._dummy(), "analysis", "surface or parsed")
    preset: Param[str | None] = Param(Params._dummy(), "preset", "eker or yarowsky")
    encoder: Param[str | None] = Param(Params._dummy(), "encoder", "a model's name or folder")
    teachOnly: Param[bool] = Param(Params._dummy(), "teachOnly", "drop the encoder afterwards")

    def __init__(
        self,
        *,
        seeds: Seeds | None = None,
        config: Settings | None = None,
        examples: Iterable[Example] = (),
        inventory: Paths = (),
        analysis: str | None = None,
        preset: str | None = None,
        encoder: str | None = None,
        teachOnly: bool = False,
        inputCol: str = "text",
        outputCol: str = "labels",
    ) -> None:
        super().__init__()
        # Files are read now, so that a saved estimator does not depend on them.
        document = _document(checked_config(with_seeds(config, seeds), needs_seeds=bool(seeds)))
        self._set(config=document, examples=checked_examples(examples))
        self._set(inventory=asdict(load_inventory(as_paths(inventory))))
        self._set(analysis=analysis, preset=preset, encoder=encoder, teachOnly=teachOnly)
        self._set_columns(inputCol, outputCol)

    def _fit(self, dataset: DataFrame) -> "SenseModel":
        texts, setting = dataset.select(self._text(dataset).alias("text")), self.getOrDefault
        config = checked_config(setting("config"), needs_seeds=False)
        examples = msgspec.convert(setting("examples"), list[Example])
        inventory = msgspec.convert(setting("inventory"), Inventory)
        is_labelled = not {"sense", "senses"}.isdisjoint(dataset.columns)
        has_seeds = any(
            one.acronym or sense.seeds or sense.forms
            for one in config.targets
            for sense in one.senses
        )
        if examples or (inventory.entries and not is_labelled):
            material = Material.from_examples(examples, config, inventory, uses_corpus=True)
        elif has_seeds or (config.targets and not is_labelled):
            material = Material.from_seeds(checked_config(setting("config"), needs_seeds=True))
        else:
            examples, texts = _examples(dataset, self._text(dataset)), texts.limit(0)
            material = Material.from_examples(examples, config, inventory, uses_corpus=False)
        chosen = map(setting, ("analysis", "preset", "encoder", "teachOnly"))
        method = Method.chosen(config, material.examples is None, *chosen)
        with using(dataset.sparkSession), _source(texts, material) as source:
            model = learned(source, material, method)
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
        shared, result = share(dataset.sparkSession, self.model), ArrayType(spark_schema(LABEL))
        labels = text_function(dataset.sparkSession, lambda t: shared.value.label_arrow(t), result)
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
        model, file = self.instance.model, os.path.join(path, FILE_IN_FOLDER)
        if is_connect(self.sparkSession):
            cell = [[portable.to_bytes(model.targets)]], f"{portable.CELL} binary"
            self.sparkSession.createDataFrame(*cell).coalesce(1).write.parquet(file)
        else:  # a path without a scheme means what it has just meant to Spark
            model.save(HadoopFiles().qualify(file))


class _Reader(DefaultParamsReader):
    def load(self, path: str) -> SenseModel:
        instance = super().load(path)
        file = escape_glob(os.path.join(path, FILE_IN_FOLDER))
        [row] = self.sparkSession.read.format("binaryFile").load(file).collect()
        instance.model = Model(portable.from_bytes(bytes(row.content), path))
        return instance


@contextmanager
def _source(texts: DataFrame, material: Material) -> Iterator[SparkSource]:
    forms = material.forms

    def find(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        strings = (text for batch in batches for text in batch[0].to_pylist())
        for table in occurrence_tables(strings, Finder(forms)):
            yield from table.to_batches()

    occurrences = cached(texts.mapInArrow(find, spark_schema(OCCURRENCES)))
    try:
        with progress("Finding the targets"):
            rows = int(occurrences.count())  # Connect 3.5 gives one of NumPy's
        yield SparkSource(occurrences, rows)
    finally:
        release(occurrences)


def _examples(dataset: DataFrame, text: Column) -> list[Example]:
    """Through the reader of example files, which knows every way to mark a span."""
    if {"sense", "senses"}.isdisjoint(dataset.columns):
        raise InputError("Give seeds or config, or fit on examples, which have a column `sense`.")
    columns = [name for name in _EXAMPLE_COLUMNS if name in dataset.columns]
    table = to_arrow(dataset.select(text.alias("text"), *columns).limit(MAX_EXAMPLES + 1))
    if len(table) > MAX_EXAMPLES:
        raise InputError(f"The DataFrame has over {MAX_EXAMPLES:,} examples. Fit on a sample.")
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    files = [("the DataFrame", sink.getvalue().to_pybytes())]
    return read_examples(files, ReadOptions(examples_format="parquet"), labelled=True)


def _document(config: Config) -> dict[str, Any]:
    """A checked configuration as plain data again, which Spark ML can save as JSON."""

    unkeyed = "name", "language", "tagger"

    def by_name(records: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
        return {one["name"]: {k: v for k, v in one.items() if k not in unkeyed} for one in records}

    fields = {key: value for key, value in asdict(config).items() if key != "origin"}
    unlisted = fields.pop("unlisted")
    targets = (one | {"senses": by_name(one["senses"])} for one in fields["targets"])
    return fields | {key: unlisted[key] for key in SHARED_KEYS} | {"targets": by_name(targets)}
