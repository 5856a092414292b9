"""Pins and bans, on occurrences in memory."""

import numpy as np
import pyarrow as pa
import pytest
from planted import documents

import wsd
from wsd.encoder.head import Head
from wsd.encoder.vectors import Encoder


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
