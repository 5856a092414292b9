"""A `parsed` model parses only where its surface rules are unsure."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from marked import CRANE, PARSED, SURFACE, as_rows, labels, marked, planted_examples, trained
from planted import labels_of, read_table, write_jsonl

import wsd as package
from wsd.core.config import Sense
from wsd.core.errors import InputError
from wsd.learn.source import TableSource
from wsd.learn.teaching.answers import with_answers
from wsd.model.explanation import explain
from wsd.model.labelling import label_in_blocks, label_occurrences, window_keys
from wsd.model.stages import first_stage, second_stage, sure_enough
from wsd.model.stored import definition_of, digest_of, model_from, rule_table
from wsd.model.target_model import TOP, UNPARSED
from wsd.text.occurrences import example_table, with_columns
from wsd.text.parser import Parser

EXAMPLES = planted_examples(60)
CLEAR, UNCLEAR = "heron nest egg wing [crane] marsh reed", "Nobody mentioned the [crane] today."
MIXED = [marked(CLEAR), marked(UNCLEAR), *planted_examples(30, seed=1, length=2)]


@pytest.fixture(scope="module")
def model():
    model = trained(EXAMPLES, analysis=PARSED)
    return model_from(definition_of(model), rule_table([model]))


@pytest.fixture
def parsed(monkeypatch):
    sentences, parse = [], Parser.parse

    def recording(self, excerpts):
        sentences.extend(" ".join(one.words) for one in excerpts)
        return parse(self, excerpts)

    monkeypatch.setattr(Parser, "parse", recording)
    return sentences


def test_only_an_unsure_occurrence_is_parsed(model, parsed):
    labels(model, MIXED[:2])
    assert parsed == ["Nobody mentioned the crane today ."]


def test_each_label_is_that_of_the_stage_that_decides(model):
    first, second = (labels(stage(model), MIXED) for stage in (first_stage, second_stage))
    is_sure = [row["confidence"] >= model.analysis.parses_below for row in first]
    assert 0 < sum(is_sure) < len(MIXED) and first != second
    assert labels(model, MIXED) == np.where(is_sure, first, second).tolist()


def test_senses_that_differ_in_their_part_of_speech_are_parsed_more_often():
    senses = np.eye(2)[[0] * 60 + [1] * 40]
    nouns = sure_enough(senses, ["noun"] * 100)
    assert sure_enough(senses, ["noun"] * 60 + ["verb"] * 40) > nouns
    assert sure_enough(senses, ["noun", "verb"] * 50) == nouns
    assert sure_enough(senses, ["noun"] * 99 + ["verb"]) == nouns


def test_the_first_stage_is_the_surface_model(model):
    assert digest_of(first_stage(model)) == digest_of(trained(EXAMPLES, analysis=SURFACE))


def test_a_model_without_stages_is_stored_as_it_was_and_parses_everything(model, parsed):
    earlier = second_stage(model)
    assert "parses_below" not in definition_of(earlier)
    labels(model_from(definition_of(earlier), rule_table([earlier])), MIXED[:2])
    assert len(parsed) == 2


def test_pins_and_published_methods_get_every_parse():
    pinned = replace(CRANE, senses=(Sense("bird", pin=("tagged VB",)), Sense("machine")))
    for settings in ({"target": pinned}, {"preset": "yarowsky"}):
        model = trained(EXAMPLES, analysis=PARSED, **settings)
        assert UNPARSED not in model.lists and model.analysis == PARSED


def test_a_missing_pipeline_shows_though_nothing_is_parsed(model):
    with pytest.raises(InputError, match="is not installed"):
        labels(replace(model, analysis=replace(model.analysis, tagger="gone")), MIXED[:1])


def test_explain_shows_the_list_that_decided(model):
    for example, name in zip(MIXED, (UNPARSED, TOP), strict=False):
        [one] = explain(example_table([example]), {"crane": model})
        assert {reason.list for reason in one.rules} == {name}
        assert one.rule in [reason.rule for reason in one.rules]


def test_sure_occurrences_sway_a_parsed_one_however_the_document_is_cut(model):
    starts = np.arange(len(MIXED), dtype=np.int32) * 1000
    same = pa.array([0] * len(MIXED))
    places = {"start_char": pa.array(starts), "end_char": pa.array(starts + 5)}
    document = with_columns(example_table(MIXED), {"position": same, "text_hash": same, **places})
    models = {"crane": model}
    cut = pa.concat_tables(label_in_blocks(document.to_batches(), models, 5))
    assert cut == label_occurrences(document, models)

    for clear, sense in ((CLEAR, "bird"), (EXAMPLES[1].id, "machine")):
        text = (clear + ". " + "- " * 200 + UNCLEAR).replace("[", "").replace("]", "")
        *_, swayed = package.Model(models).label(text)
        assert swayed.sense == sense


def test_answers_teach_both_stages(model):
    folded = planted_examples(30, senses=("origami",))
    rows = example_table([*folded, *planted_examples(30)]).drop_columns("senses")
    answers = {"crane": dict.fromkeys(window_keys(rows)[:6], "origami")}
    taught = with_answers(TableSource(rows), {"crane": model}, answers)["crane"]
    assert taught.analysis == model.analysis
    for one in (taught, first_stage(taught), second_stage(taught)):
        assert [row["sense"] for row in labels(one, folded[6:])].count("origami") > 12


def test_a_store_keeps_no_parses_and_has_the_labels_of_strings(wsd, spark, tmp_path, parsed):
    store, page = tmp_path / "store", tmp_path / "report.html"
    examples = write_jsonl(tmp_path / "examples.jsonl", as_rows(EXAMPLES))
    rows = [{"id": f"{number:02}", "text": one.text} for number, one in enumerate(MIXED)]
    corpus = write_jsonl(tmp_path / "corpus.jsonl", rows)
    wsd("train", "--examples", examples, "--store", store)
    wsd("label", "--corpus", corpus, "--store", store)
    assert set(read_table(store, "occurrences", "parse")) == {(None,)}
    expected = package.load(store).label_many(row["text"] for row in rows)
    assert [row[6] for row in labels_of(store)] == [one.rule for [one] in expected]
    assert "again" not in wsd("label", "--corpus", corpus, "--store", store).err
    parsed.clear()
    wsd("report", "--store", store, "--output", page)
    assert "the sentence is parsed and the main list decides" in page.read_text()
    assert parsed and not any(one.startswith("heron nest egg wing") for one in parsed)
