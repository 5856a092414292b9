"""The page on dates, blank values, many senses and targets that were not learned."""

import shutil
from datetime import date, timedelta

import pytest
from planted import documents

import wsd

SEEDS = {"crane": {"bird": ["heron"], "machine": ["lift"]}}


def traces(page, part=".shares"):
    return page.locator(f"article:visible {part} .chart").evaluate("chart => chart.data")


def table(page):
    rows = page.locator("article:visible .shares tbody tr").all()
    return {
        cells[0]: cells[1:] for cells in (row.locator("td").all_text_contents() for row in rows)
    }


@pytest.fixture(scope="module")
def dated(make_store, make_report):
    texts = [row["text"] for row in documents(60)]
    columns = {
        "day": [f"{date(2024, 2, 27) + timedelta(step)}T09:30:00" for step in (0, 1, 4)],
        "month": ["2023-11-05", "2023-12-20", "2024-03-01"],
        "year": ["2001-05-05", "2002-05-05", "2009-05-05", None],
        "genre": ["news", "", None, " "],
    }
    carried = {name: values * (60 // len(values)) for name, values in columns.items()}
    return make_report(make_store(wsd.bootstrap(texts, seeds=SEEDS), texts, **carried))


@pytest.mark.parametrize(
    ("title", "periods", "empty"),
    [
        ("day", ["2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01", "2024-03-02"], 2),
        ("month, by month", ["2023-11", "2023-12", "2024-01", "2024-02", "2024-03"], 2),
        ("year, by year", [str(year) for year in range(2001, 2010)], 6),
    ],
)
def test_time_has_an_even_axis_intervals_and_a_table(dated, open_page, title, periods, empty):
    page = open_page(dated)
    page.select_option(".shares select", title)
    band, line, *_ = traces(page)
    assert line["x"] == periods and line["y"][2:-1] == [None] * empty
    low, share, high = band["base"][0], line["y"][0], band["base"][0] + band["y"][0]
    assert 0 < low < share < high < 1
    rows = table(page)
    assert rows[periods[0]][2] == f"{share:.0%} ({100 * low:.0f}–{100 * high:.0f})"
    assert rows[periods[2]] == ["0", "0", "–", "–", "–"]
    assert sum(int(documents) for _, documents, *_ in rows.values()) == 60
    assert "sampling only, not the model's errors" in page.inner_text(".caption")


def test_blank_values_are_counted(dated, open_page):
    page = open_page(dated)
    page.select_option(".shares select", "genre")
    assert traces(page)[0]["x"] == ["news", "(blank)"]
    assert [cells[1] for cells in table(page).values()] == ["15", "45"]
    page.select_option(".shares select", "year, by year")
    assert f"leaves out {table(page)['(blank)'][0]} labels" in page.inner_text(".caption")
    assert [trace["name"] for trace in traces(page, ".history")] == ["bird", "machine", "other"]


def test_many_senses_fit_a_phone(make_store, make_report, open_page):
    senses = {f"the sense called {letter}": letter * 4 for letter in "abcdefghijklmnopqrst"}
    examples = [
        wsd.Example(f"{word} {number}", "crane", f"A crane {word} {number}.", 2, 7, (sense,))
        for sense, word in senses.items()
        for number in range(4)
    ]
    model, texts = wsd.train(examples, analysis="surface"), [one.text for one in examples]
    page = open_page(make_report(make_store(model, texts, year=["2020", "2021"] * 40)), phone=True)
    lines = [trace for trace in traces(page) if "mode" in trace]
    assert [trace["visible"] for trace in lines] == [True] * 6 + ["legendonly"] * 14
    assert len(table(page)["2020"]) == 2 + 20
    page.tap(".shares summary")
    page.locator(".concordances summary").last.tap()
    chooser = page.locator(".concordances select:visible").first
    assert chooser.locator("option").all_inner_texts()[1:] == [*senses, "other"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator(".shares .nsewdrag").bounding_box()["height"] > 100  # beside the legend


def test_a_store_that_has_labelled_nothing(make_store, make_report, open_page):
    texts = [row["text"] for row in documents(30)]
    senses = {"bird": {"seeds": ["heron"], "pin": ["whooping _"]}, "machine": {"seeds": ["lift"]}}
    store = make_store(
        wsd.bootstrap(texts, config={"targets": {"crane": {"senses": senses}}}), texts
    )
    for name in ("labels", "occurrences"):
        shutil.rmtree(store / name)
    page = open_page(make_report(store))
    assert "No labels yet" in page.inner_text(".concordances")
    page.select_option(".rules [name=list]", "pinned")
    assert page.locator(".rules td").first.inner_text() == '"whooping" just before'


def test_targets_that_were_not_learned(make_store, make_report, open_page):
    texts = [row["text"] for row in documents(30)] + ["A bass swam by."]
    unlearned = {"fish": ["trout"], "music": ["guitar"]}
    model = wsd.bootstrap(texts, seeds=SEEDS | {"absent": unlearned, "bass": unlearned})
    page = open_page(make_report(make_store(model, texts, genre=["news"] * 31)))
    assert "No labels yet" in page.inner_text("article:visible")
    page.click("nav a:has-text('bass')")
    bass = page.locator("[data-name=bass]")
    bass.locator(".opener").first.click()
    assert "was not learned" in bass.inner_text() and bass.locator(".rules").count() == 0
    assert "no rule matches" in bass.locator(".details").inner_text()
    assert [trace["name"] for trace in traces(page)] == ["no sense"]
    bass.locator(".answer").first.select_option("fish")
    assert "1 answer" in page.inner_text("footer")
