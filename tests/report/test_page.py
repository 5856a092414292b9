"""The way from a line in the page to a corrected label."""

import csv
import shutil

import pytest
from planted import TOPICS, documents, read_table

import wsd
from wsd.model.labelling import CORRECTED
from wsd.readers.examples.review_sheet import read_corrections
from wsd.report.content import gather
from wsd.store.store import Store

MARKUP = '=1+1;@x,</script><img src=x onerror="document.title=1"><b>{{7*7}}</b>'
SEEDS = {"crane": {"bird": ["heron"], MARKUP: ["lift"]}, "absent": {"a": ["x"], "b": ["y"]}}


@pytest.fixture(scope="module")
def store(make_store):
    """A third sense has no seeds, and markup is in a sense's name, the text and a column."""
    rows = documents(400, senses=["bird"] * 2 + ["machine"] * 2 + ["origami"])
    texts = [f"{MARKUP} {row['text']} {MARKUP}" for row in rows]
    return make_store(wsd.bootstrap(texts, seeds=SEEDS), texts, genre=[MARKUP] * len(texts))


@pytest.fixture(scope="module")
def report(store, make_report):
    return make_report(store)


def show(page, target):
    page.click(f"nav a:has-text('{target}')")
    article = page.locator(f"article[data-name={target}]")
    article.wait_for()
    return article


def download(page, folder, press=lambda button: button.click()):
    with page.expect_download() as started:
        press(page.get_by_role("button", name="Download the sheet"))
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return path, list(csv.DictReader(file))


def test_a_sense_without_seeds_shows_as_unnamed(store):
    [crane] = gather(Store(str(store)), ["crane"])
    [sense] = crane.unnamed
    assert {word for word, _ in sense.collocates} < set(TOPICS["origami"])
    assert sense.share == pytest.approx(0.2, abs=0.05)


def test_an_unknown_target_is_named(store, wsd):
    result = wsd("report", "--store", store, "--output", "-", "--target", "bass", status=2)
    assert 'no model of "bass"' in result.err


def test_a_line_is_corrected_from_the_page(sample_store, wsd, open_page, tmp_path):
    store = shutil.copytree(sample_store, tmp_path / "store")
    report = "report", "--store", store, "--output", tmp_path / "report.html"
    wsd(*report)
    page, expected = open_page(tmp_path / "report.html"), set()
    assert "Is a line wrong?" in page.inner_text("footer")
    for target, part, other in (
        ("crane", ".concordances", {"bird": "machine", "machine": "bird"}),
        ("bass", ".doubts", {"fish": "music", "music": "fish"}),
    ):
        article = show(page, target)
        line = article.locator(f"{part} .line").first
        sense = other[line.locator(".sense").inner_text()]
        line.locator("select").select_option(sense)
        line.locator("button").click()
        place, shard, _ = article.locator(".details dd").all_inner_texts()
        doc_id, start = place.split(", at character ")
        expected.add((f"file://{shard}", doc_id, int(start.replace(",", "")), sense))
    assert article.locator(".doubts .line").count() == 15
    sheet, _ = download(page, tmp_path)
    assert f"wsd correct {sheet.name} --store {store}" in page.inner_text("footer")

    wsd("correct", sheet, "--store", store)
    labels = read_table(store, "labels", "rule", "source", "doc_id", "start_char", "sense")
    assert {label[1:] for label in labels if label[0] == CORRECTED} == expected
    wsd(*report)
    page.reload()
    assert "1 correction" in page.inner_text("article:visible .facts")
    assert "Is a line wrong?" in page.inner_text("footer")


def test_the_users_text_stays_text(report, store, wsd, open_page, tmp_path):
    page = open_page(report)
    crane = show(page, "crane")
    line = crane.locator(".doubts .line").first
    line.locator("button").click()
    line.locator("select").select_option(MARKUP)
    for part in ".senses .concordances .window .history .legend .shares .rules".split():
        assert MARKUP in crane.locator(part).first.text_content(), part
    assert page.locator("main img").count() == 0 and page.title() == "Word senses"

    sheet, [row] = download(page, tmp_path)
    assert row["sense"].startswith("'=1+1;'@x,</script>")
    wsd("review", "--store", store, "--output", tmp_path / "review.csv", "--count", 1)
    with (tmp_path / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file)) == [row | {"sense": ""}]
    answers = read_corrections([("sheet", sheet.read_bytes())], {"crane": ["bird", MARKUP]})
    assert answers == {"crane": {row["key"][1:]: MARKUP}}


def test_answers_outlast_navigation_and_can_be_taken_back(report, open_page, tmp_path):
    page = open_page(report)
    crane = show(page, "crane")
    crane.locator(".more").first.click()
    choosers = crane.locator(".concordances select")
    for place in (0, 1, 7):
        choosers.nth(place).select_option("bird")
    choosers.nth(1).select_option("")
    show(page, "absent")
    page.go_back()
    assert choosers.nth(7).input_value() == "bird"
    page.goto("about:blank")
    page.go_back()
    page.reload()
    crane.locator(".more").first.click()
    assert [choosers.nth(place).input_value() for place in (0, 1, 7)] == ["bird", "", "bird"]
    assert len(download(page, tmp_path)[1]) == 2

    second = page.context.new_page()
    second.goto(page.url)
    second.locator(".concordances select").nth(2).select_option("bird")
    page.get_by_text("3 answers").wait_for()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.click(".clear")
    assert "3 answers" in page.inner_text("footer")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click(".clear")
    page.reload()
    assert choosers.first.input_value() == "" and page.locator(".download").is_hidden()


def test_a_browser_that_keeps_nothing_warns_before_answers_are_lost(report, open_page):
    refuse = "Object.defineProperty(window, 'localStorage', {get() { throw Error('denied') }})"
    page = open_page(report, script=refuse)
    show(page, "crane").locator(".answer").first.select_option("bird")
    assert "1 answer" in page.inner_text("footer")
    with page.expect_event("dialog") as asked:
        page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_copies_of_a_line_share_their_answer(make_store, make_report, open_page, tmp_path):
    texts = ["A heron and a crane."] * 2 + ["They lift it by crane."]
    model = wsd.bootstrap(texts, seeds={"crane": {"bird": ["heron"], "machine": ["lift"]}})
    page = open_page(make_report(make_store(model, texts)))
    assert page.locator(".answer").first.locator("option").last.inner_text() == "other"
    choosers = page.locator(".line:has-text('A heron') select").all()
    choosers[0].select_option("machine")
    assert len(choosers) > 2 and {one.input_value() for one in choosers} == {"machine"}
    assert len(download(page, tmp_path)[1]) == 1


def test_the_keyboard_is_enough(report, open_page, tmp_path):
    page = open_page(report)

    def tab_to(selector):
        for _ in range(200):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("[href='#target-1']")
    page.keyboard.press("Enter")
    tab_to(".opener")
    page.keyboard.press("Enter")
    assert page.locator(".window mark").inner_text().lower().startswith("crane")
    page.keyboard.press("Space")
    assert page.locator(".window").count() == 0
    tab_to(".answer")
    page.keyboard.press("b")
    tab_to(".download")
    _, [row] = download(page, tmp_path, lambda _: page.keyboard.press("Enter"))
    assert row["sense"] == "bird"


def test_a_phone_shows_context_and_opens_a_line_by_touch(report, open_page):
    page = open_page(report, phone=True)
    line = show(page, "crane").locator(".line").first
    for side in (".before", ".after"):
        assert len(line.locator(side).inner_text()) >= 35
    box = line.locator("button").bounding_box()
    assert box["x"] + box["width"] <= 390 and box["height"] > 30  # wrapped, and not cut off
    line.locator("mark").tap()
    assert page.locator(".window").inner_text().endswith(MARKUP)
    line.locator("select").select_option("bird")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
