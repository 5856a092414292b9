import io
import os
import pty
import re
import shutil
import subprocess
import sys

import pytest
from planted import documents, labels_of, read_sheet, read_table, write_jsonl, write_sheet

from wsd import load
from wsd.model.labelling import CORRECTED
from wsd.store.access import SparkAccess
from wsd.store.pools import pools
from wsd.store.store import Store
from wsd.store.waiting import waiting_answers
from wsd.workflow.teaching import sittings, worth_asking


@pytest.fixture
def teach(wsd, monkeypatch):
    def run(store, *lines, count=20, status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return wsd("teach", "--store", store, "--count", count, status=status)

    return run


def questions(result):
    return [" ".join(one.split()) for one in re.findall(r"of \d+\n\n(.*?)\n\n", result.err, re.S)]


def corrected(store):
    return [one[1] for one in read_table(store, "labels", "rule", "sense") if one[0] == CORRECTED]


def test_each_key_does_its_job_and_one_run_commits(site, teach, wsd, tmp_path):
    wsd("review", "--store", site.store, "--output", tmp_path / "a.csv")
    result = teach(site.store, 2, "u", 1, "p", "o", "n", "toy", 3, count=5)
    asked = questions(result)
    assert asked[0] == asked[2] and len(set(asked)) >= 5
    assert read_sheet(tmp_path / "a.csv")[0]["after"] in asked[0]
    assert "1 bird   2 machine   3 toy   o other" in result.err
    assert sorted(corrected(site.store)) == ["bird", "other", "toy", "toy"]
    assert load(site.store).targets["crane"].senses == ("bird", "machine", "other", "toy")
    assert read_table(site.store, "runs", "command") == [("bootstrap",), ("correct",)]
    assert not waiting_answers(Store(str(site.store)))
    assert "nothing has changed" in teach(site.store, "q").err


def test_ctrl_c_in_a_terminal_loses_no_answer(site, teach):
    ours, theirs = pty.openpty()
    command = sys.executable, "-m", "wsd", "teach", "--store", site.store
    process = subprocess.Popen(command, stdin=theirs, stderr=theirs)
    for keys in (b"1", b"2", b"\x03"):
        shown = b""
        while b"q quit" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, keys)
    assert process.wait(60) == 130
    assert not corrected(site.store)
    assert "none of these keys" in teach(site.store, "o", "bird?", status=2).err
    assert "3 earlier answers" in teach(site.store).err
    assert sorted(corrected(site.store)) == ["bird", "machine", "other"]


def test_a_sheet_teaches_a_missing_sense_through_spark_and_again_after_a_bootstrap(
    site, wsd, tmp_path
):
    rows = documents(60, 7, ("origami",))
    write_jsonl(site.corpus / "tuesday/part-0.jsonl", rows)
    wsd(*site.label)
    senses = {row["id"]: row["sense"] for seed in range(2) for row in documents(60, seed)}

    def accuracy():
        labels = read_table(site.store, "labels", "doc_id", "sense")
        return sum(sense == senses.get(doc_id, "bird") for doc_id, sense in labels) / len(labels)

    assert accuracy() < 0.9
    wsd("review", "--store", site.store, "--output", sheet := tmp_path / "a.csv")
    answers = [row | {"sense": senses.get(row["doc_id"], "bird")} for row in read_sheet(sheet)]
    write_sheet(sheet, answers)
    for command in (("correct", sheet, "--store", site.store), site.bootstrap):
        wsd(*command)
        assert accuracy() > 0.97
        before = labels_of(site.store)
        wsd(*command)
        assert labels_of(site.store) == before


def test_undo_reaches_into_the_previous_target(sample_store, teach, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    result = teach(store, 1, "u", "p", "u", "u", "q", count=1)
    headings = re.findall(r"(\w+), 1 of 1", result.err)
    assert headings == ["bass", "crane", "bass", "crane", "bass", "bass"]
    assert "nothing has changed" in result.err


def test_no_question_is_in_an_audit(site, wsd, tmp_path):
    wsd("audit", "--store", site.store, "--output", tmp_path / "a.csv", "--count", 100)
    audited = {(row["doc_id"], int(row["start_char"])) for row in read_sheet(tmp_path / "a.csv")}
    asked = worth_asking(Store(str(site.store)), [], 1000)
    assert audited.isdisjoint((row["doc_id"], row["start_char"]) for row in asked)
    assert len(asked) + len(audited) == len(labels_of(site.store))


def test_the_pool_is_bounded_and_the_same_however_it_is_read(sample_store, spark, monkeypatch):
    store, models = Store(str(sample_store)), load(sample_store).targets
    monkeypatch.setattr("wsd.store.pools.POOL", 30)
    whole = dict(pools(store, models))
    assert [len(rows) for rows in whole.values()] == [30] * len(models)
    monkeypatch.setattr("wsd.store.pools._ROWS_AT_ONCE", 40)
    monkeypatch.setattr("wsd.store.access._ROWS_PER_BATCH", 16)
    assert dict(pools(store, models)) == whole
    store.access = SparkAccess(store.frame)
    assert dict(pools(store, models)) == whole
    assert len(list(sittings(store, ["bass"]))) == 1
