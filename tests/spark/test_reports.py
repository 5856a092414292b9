"""A shard's report is the same however tasks divide its records."""

import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wsd.core.errors import CutShortError, InputError
from wsd.readers.corpus.listing import list_shards
from wsd.readers.options import ReadOptions
from wsd.spark.extract import Extraction
from wsd.spark.reports import Report, Tally
from wsd.text.analysis import Analysis
from wsd.text.forms import Form


def report_on(*pieces):
    texts = []
    for records in pieces:
        tally = Tally()
        for position, doc_id in records:
            if doc_id:
                tally.read += 1
                tally.add_id(doc_id)
            else:
                tally.add_reject(position, "no text")
        texts.append(tally.to_json())
    return Report.of_pieces(texts)


@pytest.mark.parametrize("seed", range(20))
def test_pieces_add_up_to_the_whole(seed):
    chance = random.Random(seed)
    records = [(position, chance.choice(["a", "b", "c", None])) for position in range(12)]
    whole, cut = report_on(records), chance.randrange(13)
    assert whole.ids == len({doc_id for _, doc_id in records if doc_id})
    first = next((f"{position}: no text" for position, doc_id in records if not doc_id), "")
    assert whole.first_reject == first
    assert report_on(records[cut:], [], records[:cut]) in (whole, whole._replace(ids=None))


def test_a_shard_is_only_cut_short_if_no_piece_fails_otherwise():
    def failed(*errors):
        tallies = [Tally() for _ in errors]
        for tally, error in zip(tallies, errors, strict=True):
            tally.error = error
        report = Report.of_pieces([tally.to_json() for tally in tallies])
        return report.failure, report.is_cut_short

    assert failed(None) == (None, False)
    assert failed(None, CutShortError("cut")) == ("cut", True)
    assert failed(InputError("bad"), CutShortError("cut")) == ("bad", False)


@pytest.mark.parametrize(("last_id", "clashes"), [("0", 1), ("last", 0)])
def test_an_id_is_compared_with_those_that_other_tasks_read(
    spark, tmp_path, monkeypatch, last_id, clashes
):
    ids = [*map(str, range(99)), last_id]
    rows = pa.table({"id": ids, "text": [f"Crane number {n}." for n in range(100)]})
    pq.write_table(rows, tmp_path / "a.parquet", row_group_size=10)
    monkeypatch.setattr("wsd.spark.scans.choice._MAX_TASK_BYTES", 1000)
    forms = {"crane": frozenset({Form("crane", False, "en")})}
    extraction = Extraction(forms, {"crane": Analysis()})
    extraction.read(list_shards(str(tmp_path), ReadOptions()))
    [report], warnings = extraction.reports.values(), extraction.warnings()
    extraction.close()
    assert (report.ids, report.read, report.found) == (None, 100, 100)
    assert ['have the id "0"' in warning for warning in warnings] == [True] * clashes
