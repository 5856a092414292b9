from dataclasses import replace

import pytest

from wsd.intake.plan import make_plan
from wsd.readers.corpus.listing import list_shards
from wsd.readers.corpus.shards import SKIPPED, Search
from wsd.readers.options import ReadOptions
from wsd.text.forms import Form

CRANE = Search("crane", frozenset({Form("crane", False), Form("cranes", False)}), "tokens;")


def listing(folder, *names, **options):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("{}")
    return list_shards(str(folder), ReadOptions(**options))


def ledger_of(shards):
    return {one.source: replace(one, searches=frozenset([CRANE]), occurrences=1) for one in shards}


def test_files_that_cannot_be_read_are_named_and_markers_are_not(tmp_path, caplog):
    shards = listing(
        tmp_path, "a é.jsonl", "_b.jsonl", ".tmp/c.jsonl", "d.pdf", "_SUCCESS", ".a.jsonl.crc"
    )
    assert [one.source for one in shards if one.format != SKIPPED] == [
        (tmp_path / "a é.jsonl").as_uri()
    ]
    assert len(shards) == 4
    assert all(name in caplog.text for name in ("_b.jsonl", "c.jsonl", "d.pdf"))


def test_a_shard_has_one_name_however_it_is_reached(tmp_path, monkeypatch):
    [shard] = listing(tmp_path / "monday [1]", "a.jsonl")
    (tmp_path / "latest").symlink_to(tmp_path / "monday [1]")
    monkeypatch.chdir(tmp_path)
    for path in ("latest", "latest/*.jsonl", "./monday [1]/", shard.source):
        assert list_shards(path, ReadOptions()) == [shard]


def test_fewer_forms_and_a_shallower_analysis_need_no_work(tmp_path):
    shards = listing(tmp_path, "a.jsonl")
    plan = make_plan(
        ledger_of(shards),
        shards,
        frozenset([Search("crane", frozenset({Form("Crane", True)}), "tok")]),
    )
    assert (plan.read, plan.unchanged, plan.reanalyse) == ([], 1, set())


def test_a_deeper_analysis_needs_no_shard(tmp_path):
    wanted = frozenset([CRANE._replace(analysis="tokens; parser;")])
    plan = make_plan(ledger_of(listing(tmp_path, "a.jsonl")), [], wanted)
    assert (plan.read, plan.reanalyse) == ([], {"crane"})


@pytest.mark.parametrize("pattern", ["*", "**/*.jsonl"])
def test_a_glob_reads_no_more_hidden_files_than_the_folder_does(tmp_path, pattern):
    listing(tmp_path, "a.jsonl", "_temporary/0/a.jsonl", "_metadata_2024.jsonl")
    shards = list_shards(f"{tmp_path}/{pattern}", ReadOptions())
    assert sorted(one.format for one in shards) == ["jsonl", SKIPPED, SKIPPED]
