import shutil
from itertools import count

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from wsd import Label, report_html
from wsd.api.texts import occurrence_tables
from wsd.model.labelling import label_occurrences
from wsd.model.stored import rule_table
from wsd.store.models import version_rows
from wsd.store.store import Store
from wsd.store.tables import MODELS
from wsd.store.versions import Versions
from wsd.text.analysis import analyse


@pytest.fixture(scope="session")
def make_store(tmp_path_factory):
    """Delta tables without a JVM. A carried column is a list with a value per text."""

    def make_store(model, texts, **carried):
        folder = tmp_path_factory.mktemp("store")
        versions = Versions(Store(str(folder)))
        versions.promote([versions.add(one) for one in model.targets.values()])
        occurrences = pa.concat_tables(occurrence_tables(texts, model.finder))
        occurrences = analyse(occurrences, next(iter(model.targets.values())).analysis)
        labelled = label_occurrences(occurrences, versions.added)
        labels = labelled.select(["source", "doc_id", *Label._fields])
        for name, values in carried.items():
            labels = labels.append_column(name, pa.array(values).take(labelled["position"]))
        tables = {
            "models": pa.Table.from_pylist(version_rows(versions.all), MODELS.schema),
            "rules": rule_table(versions.added.values()),
            "occurrences": occurrences,
            "labels": labels,
        }
        for name, table in tables.items():
            write_deltalake(folder / name, table)
        return folder

    return make_store


@pytest.fixture(scope="session")
def make_report(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("reports"), count()

    def make_report(store):
        path = folder / f"{next(numbers)}.html"
        path.write_text(report_html(store), encoding="utf-8")
        return path

    return make_report


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Any error in a page, and any request that leaves it, fails the test."""
    contexts, problems = [], []

    def open_page(path, *, phone=False, script=""):
        screen = {"viewport": {"width": 390, "height": 800}, "has_touch": True} if phone else {}
        contexts.append(browser.new_context(offline=True, **screen))
        page = contexts[-1].new_page()
        page.add_init_script(script)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.on("request", lambda one: one.url.startswith("file:") or problems.append(one))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
