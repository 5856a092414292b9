"""The table of rules, and the rules of a line."""

import random
from dataclasses import replace

import pytest
from planted import documents

import wsd
from wsd.report.content import gather
from wsd.report.lines import lines_of
from wsd.store.store import Store
from wsd.text import analysis

SEEDS = {"crane": {"bird": ["heron"], "machine": ["lift"]}}
WORDS = "judge, Mars, ear, earth, mice, study, café, bird"


@pytest.fixture(scope="module")
def texts():
    return [row["text"] for row in documents(200)] + [
        f"{number}: {WORDS} and then a heron or a crane." for number in range(8)
    ]


@pytest.fixture(scope="module")
def model(texts):
    return wsd.bootstrap(texts, seeds=SEEDS)


@pytest.fixture(scope="module")
def report(model, texts, make_store, make_report):
    columns = {"genre": ["news"] * len(texts), "year": ["2020"] * len(texts)}
    return make_report(make_store(model, texts, **columns))


def column(page, number):
    return page.locator(f".rules td:nth-child({number})").all_inner_texts()


def test_search_finds_whole_words_in_any_form(report, open_page):
    page = open_page(report)

    def found(typed):
        page.fill(".rules input", typed)
        return {rule.removesuffix(" nearby").strip('"') for rule in column(page, 1)}

    assert "judge" in found("judges") and "mars" in found("mars") and "mouse" in found("mice")
    assert found("EAR") == {"ear"} and found("bird") == {"bird"} and found("cafe") >= {"café"}
    assert found('"heron" nearby') == {"heron"} and found("__proto__") == set()
    assert "earth" in found("eart") and "study" in found("studies")
    assert "by similar words" in page.inner_text(".rules h3")
    page.fill(".rules input", "")
    page.select_option(".rules [name=sense]", label="machine")
    assert set(column(page, 2)) == {"machine"}


def test_the_list_goes_on_sorts_and_starts_at_its_top(report, model, open_page):
    page, count = open_page(report), len(model.targets["crane"].lists["top"].rules)
    assert len(column(page, 1)) == 200 < count
    page.wait_for_function(
        """count => {
            document.querySelector('.rules .scroll').scrollTop = 1e6;
            return document.querySelectorAll('.rules tbody tr').length === count;
        }""",
        arg=count,
    )
    assert column(page, 5)[-1] == f"{count:,}"
    page.fill(".rules input", "before")
    assert page.locator(".rules .scroll").evaluate("one => one.scrollTop") == 0
    for descends in (True, False):
        page.click(".rules th :text('weight')")
        weights = list(map(float, column(page, 3)))
        assert weights == sorted(weights, reverse=descends) and len(set(weights)) > 9
    page.fill(".rules input", "ea")
    page.click(".rules th :text('rule')")
    words = [rule.split('"')[1] for rule in column(page, 1)]
    assert words == sorted(words) and {"ear", "earth"} <= set(words)
    assert page.locator("[aria-sort]").all_inner_texts() == ["rule"]


def test_the_controls_agree_with_the_content_after_back(report, open_page):
    page = open_page(report)
    page.fill(".rules input", "judge")
    page.select_option(".rules [name=sense]", label="bird")
    page.select_option(".shares select", "year")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value(".shares select") == page.locator(".shares th").first.text_content()
    assert bool(page.input_value(".rules input")) == (len(column(page, 1)) == 1)
    assert bool(page.input_value(".rules [name=sense]")) == (set(column(page, 2)) == {"bird"})


def lines_in(store):
    store = Store(str(store))
    [content] = gather(store)
    return lines_of(store, {"crane": content.model}, {"crane": content.shown_rows})["crane"]


def test_a_lines_rules_are_those_that_explain_gives(texts, make_store):
    # With two senses, a rule's lead over the next sense is its weight for or against the label.
    senses = {sense: {"seeds": seeds} for sense, seeds in SEEDS["crane"].items()}
    model = wsd.bootstrap(
        texts, config={"all_senses_named": True, "targets": {"crane": {"senses": senses}}}
    )
    lines = lines_in(make_store(model, texts))
    assert len(lines.rows) > 30
    for row, matches in zip(lines.rows, lines.matches, strict=True):
        explained = model.explain(texts[row["position"]])
        [one] = [one for one in explained if one.start_char == row["start_char"]]
        weights = {match.rule: match.weight for match in matches}
        assert weights == pytest.approx({r.rule: abs(r.weight) for r in one.rules}, abs=0.006)
        assert list(weights.values()) == sorted(weights.values(), reverse=True)


@pytest.fixture(scope="module")
def nested(make_store):
    """A later word decides, but the other way round for the plural."""
    examples, rng = [], random.Random(0)
    for number in range(120):
        word, after = rng.choice(["crane", "cranes"]), rng.choice(["to", "of"])
        sense = "bird" if (word == "crane") == (after == "to") else "machine"
        text = f"See the {word} go {after} it."
        examples.append(wsd.Example(str(number), "crane", text, 8, 8 + len(word), (sense,)))
    model = wsd.train(examples, preset="yarowsky", analysis="parsed")
    return make_store(model, [one.text for one in examples])


def test_nested_lists_show_the_way_to_a_label(nested, make_report, open_page):
    page = open_page(make_report(nested))
    page.locator(".opener").first.click()
    because = page.locator(".details dd").last.inner_text().split(" → ")
    assert page.locator(".details table td:first-child").all_inner_texts() == because
    assert len(because) == 2 and "hands it over" in page.inner_text(".rules")
    page.select_option(".rules [name=list]", label="main")
    assert f"→ {because[0]}" in column(page, 2) and set(column(page, 5)) == {"main"}
    page.select_option(".rules [name=list]", because[0])
    assert because[1] in column(page, 1)


def test_a_report_parses_nothing_and_needs_no_pipeline(nested, monkeypatch):
    monkeypatch.setattr(analysis, "parser_for", lambda *_: pytest.fail("parsed again"))
    assert all(lines_in(nested).matches)
    store = Store(str(nested))
    [content] = gather(store)
    missing = replace(content.model.analysis, tagger="no_such_pipeline")
    models = {"crane": replace(content.model, analysis=missing)}
    lines = lines_of(store, models, {"crane": content.shown_rows})["crane"]
    assert lines.rows and not any(lines.matches)
