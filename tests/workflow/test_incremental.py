import shutil

from planted import (
    CONFIG,
    documents,
    failing_writes,
    labels_of,
    read_table,
    table_version,
    write_jsonl,
)


def test_only_new_and_changed_shards_are_read_and_absent_ones_keep_their_labels(site, wsd):
    before, version = labels_of(site.store), table_version(site.store, "labels")
    assert wsd(*site.label, "--json").json["shards_unchanged"] == 2
    assert table_version(site.store, "labels") == version

    # The same file name and the same ids, in another day's folder.
    birds = [{**row, "id": f"0-{n}"} for n, row in enumerate(documents(80, 5, ("bird",)))]
    write_jsonl(site.corpus / "tuesday/part-0.jsonl", birds)
    run = wsd("label", "--corpus", site.corpus / "tuesday", "--store", site.store, "--json").json
    assert len(labels_of(site.store)) == len(before) + run["labels"]
    assert '"bird" shifted' in run["targets"][0]["flags"][0]

    write_jsonl(site.corpus / "tuesday/part-0.jsonl", [{"text": "Nothing of interest."}])
    assert wsd(*site.label, "--json").json["shards_read"] == 1
    assert labels_of(site.store) == before
    assert len(read_table(site.store, "occurrences")) == len(before)
    runs = wsd("runs", "--store", site.store, "--json").json
    assert [(one["command"], one["documents"]) for one in runs][::2] == [
        ("bootstrap", 120),
        ("label", 80),
    ]


def test_a_new_analysis_needs_no_shard_and_new_forms_name_the_missing_ones(site, wsd):
    shutil.move(site.corpus / "monday/part-0.jsonl", site.corpus.parent)
    count = len(labels_of(site.store))
    assert wsd(*site.bootstrap, "--analysis", "parsed", "--json").json["shards_read"] == 0
    assert [bool(parse) for (parse,) in read_table(site.store, "occurrences", "parse")] == [
        True
    ] * count
    assert set(read_table(site.store, "labels", "model_version")) == {(2,)}

    site.config.write_text(CONFIG + "    forms: [cranes, town]")
    run = wsd(*site.bootstrap, "--json").json
    assert run["shards_read"] == 1
    assert "part-0.jsonl" in run["warnings"][0]
    words = {
        (doc_id[0], word.lower())
        for doc_id, word in read_table(site.store, "labels", "doc_id", "word")
    }
    assert words == {("0", "cranes"), ("1", "cranes"), ("1", "town")}


def test_a_gated_model_waits_and_can_be_compared_promoted_and_rolled_back(
    site, wsd, tmp_path, monkeypatch
):
    before, store = labels_of(site.store), ("--store", site.store)
    gold = [
        {
            **row,
            "target": "crane",
            "start_char": (at := row["text"].lower().index("crane")),
            "end_char": at + 5,
        }
        for row in documents(20, 9, words=("crane",))
    ]
    site.config.write_text(CONFIG.replace("heron", "cable").replace("lift", "nest"))
    assert (
        "not promoted"
        in wsd(*site.bootstrap, "--gate", write_jsonl(tmp_path / "gold.jsonl", gold)).out
    )
    assert labels_of(site.store) == before
    models = wsd("models", *store, "--json").json
    assert [(one["model_version"], one["active"]) for one in models] == [(1, True), (2, False)]
    assert models[1]["definition"]["target"]["senses"][0]["seeds"] == ["cable"]
    assert "spacy" in models[1]["libraries"]

    difference = wsd("diff", 2, *store, "--json").json
    shutil.rmtree(site.corpus)
    wsd("promote", 2, *store)
    flipped = sum(old[4] != new[4] for old, new in zip(before, labels_of(site.store), strict=True))
    assert flipped == sum(flip["labels"] for flip in difference["flips"]) > 200
    assert '"nest" nearby' in [change["rule"] for change in difference["rules"]["crane"]]
    with failing_writes("labels"):  # it fails between its two commits, and is run again
        wsd("rollback", *store, status=1)
    wsd("rollback", *store)
    assert labels_of(site.store) == before


def test_a_delta_corpus_that_grows_and_changes(site, wsd, spark, tmp_path):
    def write(rows, mode):
        frame = spark.createDataFrame(rows, "id long, Text string")
        frame.write.format("delta").mode(mode).save(str(tmp_path / "news"))

    def label():
        run = wsd("label", "--corpus", tmp_path / "news", "--store", site.store, "--json").json
        rows = read_table(site.store, "labels", "doc_id", "sense", "source")
        return run["documents"], [row[:2] for row in rows if row[2] == (tmp_path / "news").as_uri()]

    write([(0, "A crane nests."), (1, "A crane nests."), (2, None)], "append")
    assert label() == (3, [("0", "bird"), ("1", "bird")])
    write([(3, "A crane lifts steel.")], "append")
    assert label() == (1, [("0", "bird"), ("1", "bird"), ("3", "machine")])
    write([(3, "A crane and a heron.")], "overwrite")
    assert label() == (1, [("3", "bird")])


def test_relabelling_keeps_the_carried_values(wsd, spark, site, tmp_path):
    days = ['a "b" \\ é', None, "2026-01-02"]
    rows = [{"id": str(n), "text": "A crane.", "The day": day} for n, day in enumerate(days)]
    corpus = write_jsonl(tmp_path / "dated.jsonl", rows)
    wsd("label", "--corpus", corpus, "--store", site.store, "--carry", "The day")
    carried = read_table(site.store, "labels", "doc_id", "the_day")
    assert {("0", days[0]), ("1", None), ("2", days[2])} <= set(carried)
    site.config.write_text(site.config.read_text().replace("[heron]", "[heron, nest]"))
    assert wsd(*site.bootstrap, "--json").json["labels"] == len(carried)
    assert read_table(site.store, "labels", "doc_id", "the_day") == carried
