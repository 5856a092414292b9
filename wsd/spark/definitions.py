"""Find a corpus's definitions on the executors, and count the documents that have each."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from wsd.core.records import Document
from wsd.learn.discover.acronyms import MAX_SPELLINGS, Tally, Wanted, defined_in
from wsd.spark import sql
from wsd.spark.frames import spark_schema
from wsd.text.finder import Finder
from wsd.text.occurrences import OCCURRENCES, OccurrenceRow, occurrence_table, stable_hash

_BLANK = dict.fromkeys(OCCURRENCES.names) | {"before": "", "after": ""}


def definition_rows(
    source: str, document: Document, finder: Finder | None = None, carry: Sequence[str] = ()
) -> list[OccurrenceRow]:
    """A `RowMaker`, so that shards are read as ever. The `word` is the long form."""
    if not (defined := defined_in(document.text)):
        return []
    own = _BLANK | {"source": source, "doc_id": document.doc_id, "position": document.position}
    own["text_hash"] = stable_hash(document.text)
    return [tuple((own | {"target": short, "word": long}).values()) for short, long in defined]


def definitions_in(texts: DataFrame) -> DataFrame:
    """The same rows, from a frame with one column of strings."""

    def find(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            documents = (Document(0, "", text) for text in batch[0].drop_null().to_pylist())
            rows = [row for one in documents for row in definition_rows("", one)]
            yield from occurrence_table(rows).to_batches()

    return texts.mapInArrow(find, spark_schema(OCCURRENCES))


def tallies(definitions: DataFrame, wanted: Wanted) -> Iterator[Tally]:
    """An acronym after another, a partition at a time. Copies of a text count once."""
    if wanted.acronyms:
        definitions = definitions.where(sql.is_in("target", wanted.acronyms))
    counts = definitions.groupBy("target", "word").agg(F.count_distinct("text_hash").alias("count"))
    acronym = Window.partitionBy("target")
    rank = F.row_number().over(acronym.orderBy(F.desc("count"), "word"))
    ranked = counts.withColumns({"rank": rank, "total": F.sum("count").over(acronym)})
    kept = ranked.where(f"rank <= {MAX_SPELLINGS} AND total >= {wanted.min_documents}")
    for row in kept.sortWithinPartitions("target").toLocalIterator():
        yield row["target"], row["word"], row["count"]
