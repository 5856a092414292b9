import gzip
import json

import pyarrow as pa
from deltalake import write_deltalake
from planted import files_that_hold, labels_of, read_table, write_jsonl

SECRET = "someone@example.org"


def fail(*arguments, **options):
    raise OSError("No space left on device")


def test_a_forgotten_document_leaves_every_file_and_stays_away(site, wsd, monkeypatch):
    shard, store = site.corpus / "tuesday/a.jsonl", ("--store", site.store)
    rows = [
        {"uid": SECRET, "text": "Zebulon saw a crane."},
        {"uid": 1, "text": "Xavier saw a crane."},  # its id is its row number
        {"text": "Yorick saw a crane."},
        {"uid": "kept", "text": "Quill saw a crane."},
        {"uid": "original", "text": "Quill saw a crane."},
        {"uid": SECRET, "text": "Zebulon saw another crane."},
    ]
    write_jsonl(shard, rows)
    before = labels_of(site.store)
    assert SECRET in wsd("label", "--corpus", shard, *store, "--id-column", "uid").out
    assert "no such document" in wsd("forget", *store, "--doc-id", "nobody", status=2).err
    with monkeypatch.context() as patch:  # the next run must finish this
        patch.setattr("wsd.store.delta.erase_history", fail)
        wsd("forget", *store, "--doc-id", SECRET, "1", "2", "original", status=1)

    # All at once: texts are edited, rows change places, and the file and the id column are new.
    edited = [row | {"text": f"{row['text']} Again."} for row in rows[:2]]
    content = "".join(json.dumps(row) + "\n" for row in [rows[3], rows[4], rows[2], *edited])
    shard.unlink()
    shard.with_name("b.jsonl.gz").write_bytes(gzip.compress(content.encode()))
    wsd(*site.label, "--id-column", "")
    assert [row[0] for row in labels_of(site.store) if row not in before] == ["0"]
    for text in (SECRET, "Zebulon", "Xavier", "Yorick"):
        assert files_that_hold(site.store, text) == []
    assert files_that_hold(site.store, "Quill")


def test_forget_says_what_it_did_not_remove_and_a_shard_leaves_no_trace(site, wsd):
    first = site.corpus / "monday/part-0.jsonl"
    out = wsd("forget", "--store", site.store, "--shard", first, "--doc-id", "1-7").out
    assert "Removed 0 documents" in out and "remain in" in out and "part-1.jsonl" in out
    first.unlink()
    assert "part-0.jsonl" in wsd(*site.label).out
    wsd("forget", "--store", site.store, "--shard", first)
    assert files_that_hold(site.store, "part-0.jsonl") == []
    assert {row[0][0] for row in labels_of(site.store)} == {"1"}


def test_a_target_takes_its_vectors_along_even_those_of_format_1(site, wsd, tmp_path):
    vectors = {"source": ["a"], "doc_id": ["b"], "window": [b"c"], "vector": [b"d"]}
    write_deltalake(tmp_path / "vectors", pa.table(vectors))
    (tmp_path / "vectors").rename(site.store / "vectors")
    wsd("forget", "--store", site.store, "--target", "crane")
    assert read_table(site.store, "vectors") == []
    assert files_that_hold(site.store, "heron") == []
