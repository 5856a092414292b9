import pytest
from planted import CONFIG, documents, read_sheet, read_table, write_jsonl, write_sheet

from wsd import load
from wsd.system.files import list_files, qualify
from wsd.system.session import session_settings


@pytest.fixture(scope="module")
def mounted(spark, tmp_path_factory):
    """The folder behind viewfs:///data, a scheme that is written without a host."""
    folder = tmp_path_factory.mktemp("mounted")
    link = "fs.viewfs.mounttable.default.link./data"
    spark._jsc.hadoopConfiguration().set(link, folder.as_uri())
    write_jsonl(folder / "corpus/monday/a.jsonl", documents(60))
    with session_settings({link: folder.as_uri()}):
        yield folder
    spark._jsc.hadoopConfiguration().unset(link)


@pytest.mark.parametrize(
    ("pattern", "inside"),
    [
        ("viewfs:///data/corpus", "monday/a.jsonl"),
        ("viewfs:/data//corpus/./", "monday/a.jsonl"),
        ("viewfs:///data/corpus/*/*.jsonl", "monday/a.jsonl"),
        ("viewfs:///data/corpus/monday/a.jsonl", "a.jsonl"),
    ],
)
def test_every_spelling_lists_the_same_file(mounted, pattern, inside):
    [file] = list_files(qualify(pattern), pattern, "corpus")
    assert (file.path, file.inside) == ("viewfs:/data/corpus/monday/a.jsonl", inside)


def test_a_run_on_a_file_system_without_a_host(wsd, mounted, tmp_path):
    (tmp_path / "words.yaml").write_text(CONFIG)
    places = "--corpus", "viewfs:///data/corpus", "--store", "viewfs:///data/store"
    wsd("bootstrap", "--config", tmp_path / "words.yaml", *places)
    wsd("label", *places)
    texts = [row["text"] for row in documents(60)]
    model = load("viewfs:///data/store")
    assert len(read_table(mounted / "store", "labels")) == sum(map(len, model.label_many(texts)))
    model.save("viewfs:///data/model.parquet")
    assert load("viewfs:///data/model.parquet").label(texts[0]) == model.label(texts[0])
    for _ in range(2):  # the second replaces the first
        wsd("export", *places[2:], "--output", "viewfs:///data/labels.csv")
    assert len(read_sheet(mounted / "labels.csv")) == len(read_table(mounted / "store", "labels"))
    wsd("audit", *places[2:], "--output", tmp_path / "a.csv", "--count", 10)
    rows = [row | {"sense": "other"} for row in read_sheet(tmp_path / "a.csv")]
    scores = wsd(
        "evaluate", "--examples", write_sheet(tmp_path / "a.csv", rows), *places[2:], "--json"
    )
    assert (scores.json["examples"], scores.json["coverage"], scores.json["recall"]) == (10, 1, 0)
