"""Which options a shard is read with. No Spark is needed to decide that."""

from dataclasses import replace

from wsd.intake.inheritance import with_inherited_options
from wsd.readers.corpus.listing import Corpus
from wsd.readers.options import ReadOptions

GIVEN = {"carry": ("date",), "id_column": "uid", "encoding": "cp1252"}


def listed(folder, ledger, *names, **given):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("{}")
    return with_inherited_options(Corpus.at(str(folder), given), ledger)


def ledger_of(folder, *names, **given):
    return {one.shard.source: one.shard for one in listed(folder, {}, *names, **given)}


def test_a_new_shard_is_read_as_its_corpus_was(tmp_path):
    ledger = ledger_of(tmp_path / "news", "monday/a.jsonl", **GIVEN)
    ledger |= ledger_of(tmp_path / "forum", "a.jsonl", text_column="body")
    [(shard, fallback)] = listed(tmp_path / "news/tuesday", ledger, "b.jsonl")
    assert (shard.options, fallback) == (ReadOptions(**GIVEN), None)


def test_an_option_changes_only_itself(tmp_path):
    ledger = ledger_of(tmp_path, "part-00000", "x.jsonl", format="jsonl", **GIVEN)
    expected = ReadOptions(**GIVEN | {"carry": ("genre",)}, format="jsonl")
    shards = [one.shard for one in listed(tmp_path, ledger, "part-00001", carry=("genre",))]
    assert [(shard.format, shard.options) for shard in shards] == [("jsonl", expected)] * 3


def test_a_corpus_that_has_moved_keeps_all_of_its_options(tmp_path):
    ledger = ledger_of(tmp_path / "old", "a.txt", format="lines", **GIVEN)
    (tmp_path / "old").rename(tmp_path / "new")
    options = {one.shard.options for one in listed(tmp_path / "new", ledger, "b.txt")}
    assert options == {ReadOptions(format="lines", **GIVEN)}


def test_another_corpus_borrows_no_option_that_could_misread_it(tmp_path):
    ledger = ledger_of(tmp_path / "news", "a.txt", format="lines", **GIVEN)
    [(shard, fallback)] = listed(tmp_path / "forum", ledger, "b.jsonl")
    assert shard.options == ReadOptions(carry=("date",), id_column="uid")
    assert fallback.options == ReadOptions()


def test_a_shard_that_was_read_is_not_passed_over_for_its_folders_name(tmp_path):
    ledger = ledger_of(tmp_path / "_old", "a.jsonl")
    assert [one.shard.format for one in listed(tmp_path, ledger)] == ["jsonl"]


def test_forgotten_ids_are_still_sought_in_the_column_that_had_them(tmp_path):
    ledger = ledger_of(tmp_path, "a.jsonl", id_column="uid")
    ledger = {key: replace(one, forgotten=frozenset({"mark"})) for key, one in ledger.items()}
    [(shard, _)] = listed(tmp_path, ledger, id_column=None)
    assert (shard.options.former_id_columns, shard.forgotten) == (("uid",), {"mark"})
