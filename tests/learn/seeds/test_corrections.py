"""Corrections, pins and bans, on occurrences in memory."""

import numpy as np
import pyarrow as pa
import pytest
from marked import bootstrapped
from planted import documents

import wsd
from wsd.api.texts import occurrence_tables
from wsd.core.config import Sense, Target
from wsd.encoder.head import Head
from wsd.encoder.vectors import Encoder
from wsd.model.labelling import CORRECTED, window_keys
from wsd.text.finder import Finder
from wsd.text.forms import Form

TEXTS = [row["text"] for row in documents(120)]
# Machines that no seed reaches, and whose only familiar word belongs to the birds.
BRANDS = [f"The Liebherr crane from Ehingen, number {n}, is by the marsh." for n in range(12)]


def corrected_model(rows, sense):
    target = Target("crane", (Sense("bird", ("heron",)), Sense("machine", ("lift",))), ("crane",))
    finder = Finder({"crane": [Form("crane", False)]})
    table = pa.concat_tables(occurrence_tables(BRANDS + TEXTS, finder))
    corrections = {"crane": dict.fromkeys(window_keys(table[:rows]), sense)}
    return wsd.Model(bootstrapped(table, target, corrections=corrections))


def test_corrections_win_and_teach_the_occurrences_like_them():
    assert {one.sense for [one] in corrected_model(0, "").label_many(BRANDS)} == {"bird"}
    model = corrected_model(3, "machine")
    labels = [one for [one] in model.label_many(BRANDS)]
    assert {one.sense for one in labels} == {"machine"}
    assert [one.rule == CORRECTED for one in labels] == [True] * 3 + [False] * 9
    assert not model.rules()["rule"].str.contains("corrected").any()


def test_a_correction_to_a_sense_that_is_not_learned_still_wins():
    model = corrected_model(1, "brand")
    assert [one.sense for [one] in model.label_many(BRANDS[:2])] == ["brand", "bird"]
    assert model.explain(BRANDS[0])[0].rule == CORRECTED


@pytest.mark.parametrize("seed", [0, 1])
def test_pins_and_bans_hold_whatever_the_corpus(seed):
    senses = {"bird": {"seeds": ["heron"], "pin": ["steel _"]}, "machine": {"seeds": ["lift"]}}
    config = {"targets": {"crane": {"senses": senses, "ban": ["cargo", '"bird" nearby']}}}
    texts = [row["text"] for row in documents(150, seed)]
    model = wsd.bootstrap(texts, config=config)
    [label] = model.label("Hoist the girder with the steel crane, lift it by winch and cable.")
    assert (label.sense, label.rule) == ("bird", '"steel" just before')
    banned = {'"cargo" nearby', '"bird" nearby'}  # one from the corpus, one from similar words
    assert banned.isdisjoint(model.rules()["rule"])
    unbanned = wsd.bootstrap(texts, config={"targets": {"crane": {"senses": senses}}})
    assert banned < set(unbanned.rules()["rule"])


def test_an_encoder_keeps_no_text_of_a_corrected_occurrence():
    examples = pa.table(
        {
            "source": ["", "file:///corpus/part-0.jsonl"],
            "before": ["a given ", "a private "],
            "word": ["crane"] * 2,
            "after": ["", ""],
        }
    )
    head = Head.of(Encoder("any", "1"), np.zeros(2), np.eye(2))
    head = head.showing(examples, np.eye(2), np.eye(2))
    assert "given" in head.example_texts[0] and "private" not in repr(head)
