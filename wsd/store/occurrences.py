"""The `occurrences` table. It keeps the carried values as a map, for those who query it."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from wsd.spark.frames import carried_values
from wsd.store.tables import Store


def read_occurrences(store: Store) -> DataFrame:
    return store.frame("occurrences").withColumn("carried", F.to_json("carried"))


def write_occurrences(store: Store, rows: DataFrame, *, replace: str) -> None:
    store.write("occurrences", rows.withColumn("carried", carried_values()), replace=replace)
