import shutil

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from planted import write_jsonl

from wsd.core.errors import InputError
from wsd.readers.corpus.listing import Corpus, list_shards
from wsd.readers.options import ReadOptions


@pytest.mark.parametrize("part", ["day=1", "day=*", "*/*.parquet"])
def test_a_part_of_a_delta_table_is_refused(tmp_path, part):
    write_deltalake(tmp_path, pa.table({"day": [1, 2], "text": ["a", "b"]}), partition_by="day")
    with pytest.raises(InputError, match=f"part of the Delta table {tmp_path},"):
        list_shards(f"{tmp_path}/{part}", ReadOptions())
    assert [shard.format for shard in list_shards(str(tmp_path), ReadOptions())] == ["delta"]


@pytest.mark.parametrize("inside", ["senses", "."])
def test_a_store_in_the_corpus_is_no_part_of_it(sample_store, tmp_path, inside):
    shard = write_jsonl(tmp_path / "a.jsonl", [{"text": "A crane."}])
    shutil.copytree(sample_store, tmp_path / inside, dirs_exist_ok=True)
    assert [entry.path for entry in Corpus.at(str(tmp_path), {}).entries] == [shard.as_uri()]
    (tmp_path / inside / "_lock").unlink()  # as on a remote file system
    assert len(Corpus.at(f"{tmp_path}/*", {}).entries) == 1


def test_an_archive_beside_its_unpacked_copy_is_named_and_not_read(tmp_path, caplog):
    for name in ("news.tar.gz", "news/a.txt", "b.csv.zip", "b.csv", "news-2.zip"):
        write_jsonl(tmp_path / name, [{}])
    shards = list_shards(str(tmp_path), ReadOptions())
    skipped = [shard.path.rpartition("/")[2] for shard in shards if shard.format == "skipped"]
    assert skipped == ["b.csv.zip", "news.tar.gz"]
    assert "unpacked beside itself" in caplog.text
