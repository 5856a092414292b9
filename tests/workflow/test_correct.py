from planted import TOPICS, documents, read_sheet, read_table, write_jsonl, write_sheet

from wsd import load
from wsd.model.labelling import CORRECTED

OTHER = {"bird": "machine", "machine": "bird"}


def answer_against_the_model(wsd, store, sheet, count):
    wsd("review", "--store", store, "--output", sheet, "--count", count)
    rows = [row | {"sense": OTHER[row["predicted"]]} for row in read_sheet(sheet)]
    write_sheet(sheet, rows)
    return rows


def corrected(store):
    labels = read_table(store, "labels", "rule", "doc_id", "sense")
    return {label[1:] for label in labels if label[0] == CORRECTED}


def test_review_shows_stored_labels_and_never_overwrites(site, wsd, tmp_path):
    review = "review", "--store", site.store, "--output", tmp_path / "a.csv"
    wsd(*review)
    rows = read_sheet(tmp_path / "a.csv")
    stored = read_table(site.store, "labels", "doc_id", "start_char", "sense", "confidence")
    shown = {
        (row["doc_id"], int(row["start_char"]), row["predicted"], float(row["confidence"]))
        for row in rows
    }
    assert len(shown) == 20 and shown < set(stored)
    assert "may hold your edits" in wsd(*review, status=2).err
    assert read_sheet(tmp_path / "a.csv") == rows


def test_corrections_win_and_hold_through_retraining(site, wsd, tmp_path):
    rows = answer_against_the_model(wsd, site.store, tmp_path / "a.csv", 3)
    answers = {(row["doc_id"], row["sense"]) for row in rows}
    wsd("correct", tmp_path / "a.csv", "--store", site.store)
    assert corrected(site.store) == answers
    rules = read_table(site.store, "rules", "model_version", "rule", "weights")
    assert [one[1:] for one in rules if one[0] == 1] != [one[1:] for one in rules if one[0] == 2]

    write_jsonl(site.corpus / "tuesday/part-0.jsonl", documents(30, 5))
    site.config.write_text(site.config.read_text() + "    ban: [cargo]\n")
    wsd(*site.bootstrap)
    assert corrected(site.store) == answers
    assert read_table(site.store, "labels", "model_version")[0] == (3,)
    assert (3, '"cargo" nearby') not in read_table(site.store, "rules", "model_version", "rule")

    wsd("review", "--store", site.store, "--output", tmp_path / "b.csv", "--count", 500)
    again = {row["key"] for row in read_sheet(tmp_path / "b.csv")}
    assert again.isdisjoint(row["key"] for row in rows)
    # Only hashes are kept, so `wsd forget` has no further copy of the text to reach.
    definition = read_table(site.store, "models", "model_version", "definition")[-1][1]
    assert all(row["key"][1:] in definition for row in rows)
    assert not any(max(row["before"], row["after"], key=len) in definition for row in rows)


def test_corrections_are_examples_for_the_next_training(site, wsd, tmp_path):
    examples = [
        {"target": "crane", "text": f"A {word} crane.", "sense": sense}
        for sense in OTHER
        for word in TOPICS[sense]
    ]
    write_jsonl(tmp_path / "examples.jsonl", examples)
    rows = answer_against_the_model(wsd, site.store, tmp_path / "a.csv", 3)
    wsd("correct", tmp_path / "a.csv", "--store", site.store)
    inputs = "--examples", tmp_path / "examples.jsonl", "--analysis", "surface"
    wsd("train", *inputs, "--config", site.config, "--store", site.store)
    assert load(site.store).targets["crane"].training["occurrences"] == len(examples) + 3
    assert corrected(site.store) == {(row["doc_id"], row["sense"]) for row in rows}
