from collections import Counter

import pytest
from planted import (
    CONFIG,
    documents,
    files_that_hold,
    read_sheet,
    read_table,
    table_version,
    write_jsonl,
    write_sheet,
)

from wsd.report.audits import audits_of
from wsd.store.samples import audited_spots
from wsd.store.store import Store

# Every fifth document is about neither sense, by the judgement of whoever answers.
TRUTH = {
    row["id"]: row["sense"] if number % 5 else "other"
    for seed in range(2)
    for number, row in enumerate(documents(60, seed))
}
SWAPPED = "targets: {crane: {senses: {bird: {seeds: [lift]}, machine: {seeds: [heron]}}}}"


def draw(wsd, site, sheet, count):
    wsd("audit", "--store", site.store, "--output", sheet, "--count", count)
    return read_sheet(sheet)


def answered(rows):
    return [row | {"sense": TRUTH[row["doc_id"]]} for row in rows]


def place(row):
    return row["doc_id"], int(row["start_char"])


def test_sheets_add_up_until_the_figures_are_exact(site, wsd, tmp_path):
    store, first, second = ("--store", site.store), tmp_path / "a.csv", tmp_path / "b.csv"
    assert "no audit with answers" in wsd("audit", *store, status=2).err
    assert (
        "one for each sense" in wsd("audit", *store, "--output", first, "--count", 1, status=2).err
    )
    assert "no workbook" in wsd("audit", *store, "--output", tmp_path / "a.xlsx", status=2).err
    rows = draw(wsd, site, first, 40)
    assert len(set(map(place, rows))) == 40
    assert not {"bird", "machine"} & {cell for row in rows for cell in row.values()}
    assert not {"predicted", "confidence", "rule"} & set(rows[0])
    assert audits_of(Store(str(site.store)), ["crane"]) == {}

    write_sheet(first, [*answered(rows[:35]), *rows[35:38]])  # three are blank, and two deleted
    assert "may hold your edits" in wsd("audit", *store, "--output", first, status=2).err
    out = wsd("audit", first, *store, "--precision", 0.99).out
    assert "No answer in 5 of 40 rows" in out and "For a precision of 99%" in out
    version = table_version(site.store, "audits")
    assert wsd("audit", first, *store, "--json").json == wsd("audit", *store, "--json").json
    assert table_version(site.store, "audits") == version
    assert "with no answer: 5 rows" in wsd(*site.bootstrap, "--gate").err
    assert "must not teach" in wsd("correct", first, *store, status=2).err

    more = draw(wsd, site, second, 1000)
    labels = read_table(site.store, "labels")
    assert sorted(map(place, rows + more)) == sorted(map(place, labels))
    both = write_sheet(tmp_path / "c.csv", answered(rows + more))
    figures = {one["sense"]: one for one in wsd("audit", both, *store, "--json").json}
    scores = wsd("evaluate", "--examples", both, *store, "--json").json["targets"]["crane"]
    pairs = Counter((one["sense"], TRUTH[one["doc_id"]]) for one in labels)
    for sense in ("bird", "machine"):
        given, true = (
            sum(n for pair, n in pairs.items() if pair[side] == sense) for side in (0, 1)
        )
        right = pairs[sense, sense]
        facts = {"precision": right / given, "recall": right / true, "share": true / len(labels)}
        for name, fact in facts.items():
            assert [*figures[sense][name].values()] == pytest.approx([fact] * 3, abs=1e-4)
        assert scores["senses"][sense]["precision"] == pytest.approx(facts["precision"])
    assert figures["other"]["share"]["value"] > 0.1
    assert audits_of(Store(str(site.store)), [])["crane"].answers == len(labels)


def test_an_audit_gates_scores_later_versions_and_teaches_none(site, wsd, tmp_path):
    store, sheet = ("--store", site.store), tmp_path / "a.csv"
    assert "no audit with answers" in wsd(*site.bootstrap, "--gate", status=2).err
    rows = answered(draw(wsd, site, sheet, 60))
    wsd("audit", write_sheet(sheet, rows), *store)
    wsd(*site.bootstrap, "--gate", sheet)
    assert read_table(site.store, "models", "model_version") == [(1,)]  # it learned the same

    site.config.write_text(SWAPPED)
    assert "not promoted. By 60 answers" in wsd(*site.bootstrap, "--gate").out
    old, new = (wsd("audit", *store, "--version", n, "--json").json[0] for n in (1, 2))
    assert new["precision"]["high"] < 0.3 < old["precision"]["low"]
    assert new["share"]["value"] == old["share"]["value"]

    review = tmp_path / "review.csv"
    wsd("review", *store, "--output", review, "--count", 500)
    reviewed = read_sheet(review)
    assert len(reviewed) > 50 and set(map(place, reviewed)).isdisjoint(map(place, rows))
    write_sheet(
        review,
        [row | {"sense": row["predicted"]} for row in reviewed[:9]]
        + [reviewed[9] | {"sense": "other"}],
    )
    assert "no random sample" in wsd("audit", review, *store, status=2).err
    assert wsd("evaluate", "--examples", review, *store, "--json").json["recall"] == 0.9


def test_a_sense_that_is_named_after_the_draw_counts_as_other(site, wsd, tmp_path):
    store, sheet = ("--store", site.store), tmp_path / "a.csv"
    site.config.write_text(CONFIG.replace("machine", "other"))
    wsd(*site.bootstrap)
    rows = draw(wsd, site, sheet, 40)
    assert {row["choices"] for row in rows} == {"bird | other"}
    senses = {row["id"]: row["sense"] for seed in range(2) for row in documents(60, seed)}
    rows = [row | {"sense": senses[row["doc_id"]]} for row in rows]
    vague = [row | {"sense": row["sense"].replace("machine", "other")} for row in rows]
    before = wsd("audit", write_sheet(sheet, vague), *store, "--json").json

    site.config.write_text(CONFIG)
    assert "not promoted" not in wsd(*site.bootstrap, "--gate").out
    after = wsd("audit", *store, "--json")
    assert "scored as `other`: machine" in after.err
    assert [one["precision"]["value"] for one in after.json] == [
        one["precision"]["value"] for one in before
    ]
    again = wsd("audit", write_sheet(sheet, rows), *store, "--json")
    assert again.json[1]["sense"] == "machine" and again.json[1]["precision"]["value"] > 0.9


def test_review_passes_over_an_audited_window_in_another_text(site, wsd, tmp_path):
    store, passage = ("--store", site.store), f"{'so ' * 120}a crane{' so' * 120}"
    write_jsonl(site.corpus / "tuesday/a.jsonl", [{"id": "first", "text": passage}])
    wsd(*site.label)
    rows = draw(wsd, site, tmp_path / "a.csv", 1000)
    assert len(audited_spots(Store(str(site.store)))) == len(rows)
    later = [{"id": "copy", "text": f"Reposted. {passage}"}, {"id": "new", "text": "A crane."}]
    write_jsonl(site.corpus / "tuesday/b.jsonl", later)
    wsd(*site.label)
    wsd("review", *store, "--output", tmp_path / "review.csv")
    assert [row["doc_id"] for row in read_sheet(tmp_path / "review.csv")] == ["new"]


def test_an_older_sheet_does_not_teach_what_an_audit_has_drawn(site, wsd, tmp_path):
    store, review, sheet = ("--store", site.store), tmp_path / "review.csv", tmp_path / "a.csv"
    wsd("review", *store, "--output", review, "--count", 1)
    [corrected] = read_sheet(review)
    rows = draw(wsd, site, sheet, 1000)
    rows = [row | {"sense": "other" if place(row) == place(corrected) else "bird"} for row in rows]
    wsd("audit", write_sheet(sheet, rows), *store)
    before = read_table(site.store, "labels", "sense", "rule", "model_version")
    result = wsd("correct", write_sheet(review, [corrected | {"sense": "other"}]), *store)
    assert "passed over 1 answer that an audit asks for" in result.out
    assert read_table(site.store, "labels", "sense", "rule", "model_version") == before
    scored = wsd("audit", *store, "--json")
    assert (scored.json[-1]["sense"], scored.json[-1]["recall"]["value"]) == ("other", 0)


def test_forget_reaches_an_audit_after_its_shard_has_moved(site, wsd, tmp_path):
    store, sheet = ("--store", site.store), tmp_path / "a.csv"
    rows = answered(draw(wsd, site, sheet, 60))
    wsd("audit", write_sheet(sheet, rows), *store)
    (site.corpus / "monday").rename(site.corpus / "archive")
    write_jsonl(site.corpus / "tuesday/a.jsonl", documents(5, 7))
    wsd(*site.label)
    doc_id = rows[0]["doc_id"]
    wsd("forget", *store, "--doc-id", doc_id)
    kept = {row["key"] for row in rows if row["doc_id"] != doc_id}
    assert {row["key"] for row in read_table(site.store, "audits")} == kept
    assert files_that_hold(site.store, rows[0]["key"]) == []
    again = wsd("audit", sheet, *store, "--json")
    assert "does not have them" in again.err and "The store now has" in again.err
    assert again.json[0]["answers"] == len(kept)
