"""An audit in the page: its figures, and its lines, which must not teach the model."""

import shutil

from planted import read_sheet, write_sheet

from wsd.core.errors import InputError


def test_an_audits_figures_are_shown_and_its_lines_take_no_answer(
    sample_store, wsd, open_page, tmp_path, monkeypatch
):
    store = "--store", shutil.copytree(sample_store, tmp_path / "store")
    sheet, report = tmp_path / "a.csv", tmp_path / "report.html"
    make_report = "report", *store, "--target", "crane", "--output", report
    wsd(*make_report)
    page = open_page(report)
    page.locator(".answer").first.select_option("bird")
    assert page.locator(".audit").count() == 0 and "1 answer" in page.inner_text("footer")

    wsd("audit", *store, "--target", "crane", "--output", sheet, "--count", 1000)
    rows = read_sheet(sheet)
    answers = [row | {"sense": "bird" if at % 4 else "other"} for at, row in enumerate(rows[:60])]
    printed = wsd("audit", write_sheet(sheet, answers), *store).out
    wsd(*make_report)
    page.reload()
    shown = [row.split() for row in page.locator(".audit tbody tr").all_inner_texts()]
    assert [row[0] for row in shown] == ["bird", "machine", "other"]
    assert shown == [line.split() for line in printed.splitlines()[2:5]]
    assert f"No answer in {len(rows) - 60} of" in page.inner_text(".audit .note")

    page.locator(".more").first.click()
    assert set(page.locator("td.choice").all_inner_texts()) == {"in an audit"}
    assert page.locator(".download").is_hidden()  # nor does the answer from before the draw count

    def without_a_parser(*_):
        raise InputError("Install the pipeline.")

    monkeypatch.setattr("wsd.report.audits.score_audits", without_a_parser)
    assert "leaves out the audits" in wsd(*make_report).err
