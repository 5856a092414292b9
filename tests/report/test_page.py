import shutil

import pyarrow as pa
import pytest
from deltalake import write_deltalake
from planted import TOPICS, documents

import wsd
from wsd.api.texts import occurrence_tables
from wsd.model.labelling import label_occurrences
from wsd.model.stored import rule_table
from wsd.report.content import gather
from wsd.store.models import version_rows
from wsd.store.store import Store
from wsd.store.tables import MODELS
from wsd.store.versions import Versions

MARKUP = '</script><img src=x onerror="document.title=1"><b>{{7*7}}</b>'
SEEDS = {"crane": {"bird": ["heron"], MARKUP: ["lift"]}, "absent": {"a": ["x"], "b": ["y"]}}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A third sense has no seeds, and markup is in a sense's name, the text and a column."""
    folder = tmp_path_factory.mktemp("report")
    rows = documents(400, senses=["bird"] * 2 + ["machine"] * 2 + ["origami"])
    texts = [f"{row['text']} {MARKUP}" for row in rows]
    model, versions = wsd.bootstrap(texts, seeds=SEEDS), Versions(Store(str(folder)))
    versions.promote([versions.add(one) for one in model.targets.values()])
    occurrences = pa.concat_tables(occurrence_tables(texts, model.finder))
    labels = label_occurrences(occurrences, versions.added)
    labels = labels.select(["source", "doc_id", *wsd.Label._fields])
    tables = {
        "models": pa.Table.from_pylist(version_rows(versions.all), MODELS.schema),
        "rules": rule_table(versions.added.values()),
        "occurrences": occurrences,
        "labels": labels.append_column("genre", pa.repeat(MARKUP, len(labels))),
    }
    for name, table in tables.items():
        write_deltalake(folder / name, table)
    return folder


@pytest.fixture(scope="module")
def open_page():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        problems = []

        def open_page(path):
            page = browser.new_page(offline=True)
            page.on("pageerror", problems.append)
            page.on("console", lambda message: message.type == "error" and problems.append(message))
            page.on("request", lambda one: one.url.startswith("file:") or problems.append(one))
            page.goto(path.as_uri())
            return page, problems

        yield open_page
        browser.close()


def test_a_sense_without_seeds_shows_as_unexplained(store):
    [crane] = gather(Store(str(store)), ["crane"])
    [group] = [gap for gap in crane.gaps if gap.explained is not None]
    assert {word for word, _ in group.collocates} < set(TOPICS["origami"])
    assert group.share == pytest.approx(0.2, abs=0.05)


def test_an_unknown_target_is_named(store, wsd):
    result = wsd("report", "--store", store, "--output", "-", "--target", "bass", status=2)
    assert 'no model of "bass"' in result.err


def test_the_page_works_offline(sample_store, wsd, open_page, tmp_path):
    wsd("report", "--store", sample_store, "--output", tmp_path / "report.html")
    page, problems = open_page(tmp_path / "report.html")
    page.click("nav a:has-text('crane')")
    crane = page.locator("article:visible", has=page.locator("h2:text-is('crane')"))
    crane.locator(".history .scatterlayer .trace").nth(1).wait_for()
    assert "2025-01" in crane.locator(".shares").text_content()
    crane.locator("select").select_option("genre")
    assert "news" in crane.locator(".shares").text_content()
    crane.locator("input").fill("Wetland bird")
    rules = crane.locator(".rules tbody tr").all_inner_texts()
    assert rules and all("wetland" in rule for rule in rules)
    assert crane.locator(".doubts mark").count() == 15
    assert not problems


def test_the_users_text_stays_text(store, wsd, open_page, tmp_path):
    wsd("report", "--store", store, "--output", tmp_path / "report.html")
    page, problems = open_page(tmp_path / "report.html")
    assert "was not learned" in page.inner_text("article:visible")
    page.click("nav a:has-text('crane')")
    page.wait_for_selector("#target-1 .legend")
    for part in (".senses", ".concordances", ".history", ".shares", ".rules"):
        assert MARKUP in page.text_content(f"#target-1 {part}"), part
    assert page.locator("main img").count() == 0 and page.title() == "Word senses"
    assert not problems
