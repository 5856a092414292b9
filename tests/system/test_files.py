import os
import sys

import pytest
from marked import planted_examples

import wsd
from wsd.readers.files.small_files import read_file, read_files
from wsd.system.files import list_files, qualify

SITE = "<configuration><property><name>{}</name><value>{}</value></property></configuration>"
REMOTE = SITE.format("fs.defaultFS", "viewfs:///")


class FakeHadoop:
    def qualify(self, path):
        return f"viewfs:/home/{path}"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Where Hadoop's settings are, in a process that has not started Spark."""
    monkeypatch.setattr("wsd.system.hadoop.HadoopFiles", FakeHadoop)
    monkeypatch.setattr(sys.modules["pyspark"].SparkContext, "_active_spark_context", None)
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "core-site.xml"


@pytest.mark.parametrize(
    ("settings", "is_local"),
    [
        (None, True),
        (SITE.format("io.file.buffer.size", "4096"), True),
        (SITE.format("fs.defaultFS", " file:/// "), True),
        (REMOTE, False),
        (SITE.format("fs.default.name", "${elsewhere}"), False),
        ('<c xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="more.xml"/></c>', False),
    ],
)
def test_hadoop_is_asked_only_if_its_default_may_be_remote(site, settings, is_local):
    if settings:
        site.write_text(settings)
    assert qualify("store") == (f"file://{site.parent}/store" if is_local else "viewfs:/home/store")


def test_spark_s_own_defaults_count(site):
    site.with_name("spark-defaults.conf").write_text("spark.hadoop.fs.defaultFS viewfs:///")
    assert qualify("store") == "viewfs:/home/store"


def test_small_files_on_the_local_disk_come_first(site):
    first, second = (
        wsd.train(planted_examples(8, 0, ("bird", other)), analysis="surface")
        for other in ("machine", "origami")
    )
    first.save("model.parquet")
    site.write_text(REMOTE)
    assert wsd.load("model.parquet").targets["crane"].senses == ("bird", "machine")
    second.save("model.parquet")
    assert wsd.load("model.parquet").targets["crane"].senses == ("bird", "origami")
    assert read_file(site.name, "settings") == read_files("*.xml", "")[0][1] == REMOTE.encode()
    assert qualify("model.parquet") == "viewfs:/home/model.parquet"


def test_what_vanishes_during_a_listing_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    for name in ("stays", "goes"):
        (tmp_path / name).touch()
    walk = os.walk

    def walk_while_a_writer_renames(*arguments, **options):
        for found in walk(*arguments, **options):
            (tmp_path / "goes").unlink()
            (tmp_path / "folder").rmdir()
            yield found

    monkeypatch.setattr(os, "walk", walk_while_a_writer_renames)
    assert [file.inside for file in list_files(qualify(str(tmp_path)), "here", "corpus")] == [
        "stays"
    ]


def test_a_link_to_nothing_is_reported(tmp_path):
    (tmp_path / "a.jsonl").symlink_to(tmp_path / "unmounted")
    with pytest.raises(wsd.InputError, match="a.jsonl: cannot be read"):
        list_files(qualify(str(tmp_path)), "here", "corpus")
