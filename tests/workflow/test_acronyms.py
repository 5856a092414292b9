import json

import pyarrow.parquet as pq
from abbreviated import FAR, MISLEADING, texts
from planted import read_table, write_jsonl


def test_from_a_corpus_to_expanded_text(wsd, tmp_path):
    corpus, store, config = tmp_path / "corpus", tmp_path / "store", tmp_path / "acronyms.yaml"
    write_jsonl(corpus / "a.jsonl", [{"id": f"a{n}", "text": one} for n, one in enumerate(texts())])
    out = wsd("suggest", "--acronyms", "--corpus", corpus, "--output", config).out
    assert "personal computer (6), Privy Council (4)" in out
    assert "Privy Council" in wsd("check", "--config", config, "--corpus", corpus).out
    places = "--corpus", corpus, "--store", store
    out = wsd("bootstrap", "--config", config, *places).out
    assert "`senses:` lacks: Police Constable (2)" in out

    def labels_of(doc_id):
        rows = read_table(store, "labels", "doc_id", "sense")
        return [sense for name, sense in rows if name == doc_id]

    night = {"far": MISLEADING, "new": f"The Pony Club (PC) met. {FAR}The PC had a laptop."}
    write_jsonl(corpus / "b.jsonl", [{"id": name, "text": one} for name, one in night.items()])
    [summary] = wsd("label", *places, "--json").json["targets"]
    assert summary["unlisted"] == {"Pony Club": 2}
    assert (labels_of("far"), labels_of("new")) == (["Privy Council"] * 2, ["other"] * 2)
    assert (
        wsd("explain", "--store", store, "--json", MISLEADING).json[1]["sense"] == "Privy Council"
    )
    wsd("report", "--store", store, "--output", tmp_path / "report.html")
    wsd("review", "--store", store, "--output", tmp_path / "review.csv")
    wsd("audit", "--store", store, "--output", tmp_path / "audit.csv", "--count", 10)

    wsd("export", *places, "--expand", "--output", tmp_path / "out")
    lines = [one for part in (tmp_path / "out").glob("*.json") for one in part.open()]
    written = {row["doc_id"]: row["text"] for row in map(json.loads, lines)}
    assert len(written) == len(texts()) + 2 and written["new"] == night["new"]
    assert written["far"] == MISLEADING.replace("the PC", "the PC (Privy Council)")

    # A rollback relabels from the stored occurrences.
    offered = config.read_text() + "      Pony Club:\n"
    (tmp_path / "more.yaml").write_text(offered)
    wsd("bootstrap", "--config", tmp_path / "more.yaml", *places)
    assert labels_of("new") == ["Pony Club"] * 2
    (corpus / "b.jsonl").unlink()
    wsd("rollback", "--store", store)
    assert (labels_of("far"), labels_of("new")) == (["Privy Council"] * 2, ["other"] * 2)

    # No configuration has named this long form, so it is only in its document's rows.
    wsd(
        "forget",
        "--store",
        store,
        "--doc-id",
        f"a{len(texts()) - 1}",
        "--shard",
        corpus / "a.jsonl",
    )
    for file in store.rglob("*"):
        if file.suffix == ".parquet":
            assert "Police Constable" not in str(pq.read_table(file).to_pylist()), file
        elif file.is_file():
            assert b"Police Constable" not in file.read_bytes(), file


def test_tagged_text_is_not_screened_out(wsd, tmp_path):
    lines = ["Privy Council ( PC )", "personal computer ( PC )", "nothing"]
    conllu = "\n".join(
        "".join(f"{n}\t{w}\t{w}\tX\t_\t_\t0\troot\t_\t_\n" for n, w in enumerate(line.split(), 1))
        for line in lines
    )
    (corpus := tmp_path / "a.conllu").write_text(conllu + "\n")
    options = "--corpus", corpus, "--min-documents", 1, "--output", tmp_path / "a.yaml"
    assert "Privy Council (1), personal computer (1)" in wsd("suggest", "--acronyms", *options).out
    out = wsd("check", "--config", tmp_path / "a.yaml", "--corpus", corpus).out
    assert "PC: 2 occurrences" in out


def test_wrong_options(wsd, tmp_path, sample_store):
    corpus = "--corpus", write_jsonl(tmp_path / "a.jsonl", [{"text": "No acronym."}])
    assert "or give --acronyms" in wsd("suggest", *corpus, status=2).err
    assert "go with --acronyms" in wsd("suggest", "a", "--unambiguous", *corpus, status=2).err
    acronyms = "suggest", "--acronyms", *corpus, "--output", "-"
    assert "Add --unambiguous" in wsd(*acronyms, status=2).err
    assert "is 1, not 0" in wsd(*acronyms, "--min-documents", 0, status=2).err
    export = "export", "--store", sample_store, *corpus, "--output", tmp_path / "out", "--expand"
    assert "is an acronym" in wsd(*export, status=2).err
