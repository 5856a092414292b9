"""With a network whose vectors are known, so that these run without PyTorch."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from marked import as_rows, labels, marked, planted_examples, trained
from planted import write_jsonl

from wsd.core.errors import InputError
from wsd.encoder import vectors
from wsd.encoder.vectors import Encoder
from wsd.learn.examples.with_encoder import without_encoder
from wsd.learn.source import TableSource
from wsd.learn.teaching.answers import with_answers
from wsd.model.explanation import explain
from wsd.model.labelling import window_keys
from wsd.model.stored import definition_of, model_from, rule_table
from wsd.text.occurrences import example_table


class SpaceCounter:
    """It sees a double space before the target, which no rule can."""

    revision = "1"

    def __init__(self):
        self.seen = []

    def encode(self, windows):
        self.seen += windows
        return np.array([[before.endswith("  "), 1] * 2 for before, _, _ in windows], float)


@pytest.fixture
def network(monkeypatch):
    network = SpaceCounter()
    monkeypatch.setattr(vectors, "find_spec", bool)
    monkeypatch.setattr(vectors, "pinned", lambda name: (name, "abc"))
    monkeypatch.setattr(vectors, "_network", lambda name, snapshot: network)
    return network


@pytest.fixture
def model(network):
    unclear = [marked("a [crane] here", "bird"), marked("a  [crane] here", "machine")] * 10
    spaced = [
        one._replace(text="a  " + one.text[one.start_char :], start_char=3, end_char=8)
        for one in planted_examples(40, senses=("machine",))
    ]
    examples = unclear + spaced + planted_examples(40, senses=("bird",))
    model = trained(examples, encoder=Encoder.named("counter"))
    network.seen.clear()
    return model_from(definition_of(model), rule_table([model]))


def test_only_what_the_rules_are_unsure_of_is_encoded_and_says_so(model, network):
    texts = "heron nest egg wing [crane] marsh reed", "a  [crane] here", "a [crane] here"
    sure, *unsure = labels(model, list(map(marked, texts)))
    assert len(network.seen) == 2 and sure["sense"] == "bird" and "encoder" not in sure["rule"]
    assert [row["sense"] for row in unsure] == ["machine", "bird"]
    assert all(row["rule"].startswith('by the encoder: like the example "') for row in unsure)
    assert model.method == "examples, encoder counter"


def test_the_encoder_teaches_the_rules_and_no_corpus_text_is_kept(network):
    few = [marked("a [crane]", "bird"), marked("a  [crane]", "machine")] * 5
    corpus = [marked(f"{text} {n}") for n in range(20) for text in ("zib [crane]", "wug  [crane]")]
    model = trained(few + corpus, encoder=Encoder.named("counter"))
    assert set(model.head.example_texts) == {"a [crane]"}
    network.seen.clear()
    rows = labels(without_encoder(model), [marked("zib [crane]"), marked("wug [crane]")])
    assert [row["sense"] for row in rows] == ["bird", "machine"] and not network.seen


def test_explain_honours_the_encoder(model):
    [one] = explain(example_table([marked("a  [crane] here")]), {"crane": model})
    assert one.rule.startswith("by the encoder") and one.probabilities["machine"] > 0.7


def test_a_vector_that_is_there_is_not_computed_again(network):
    encoder = Encoder.named("counter")
    table = vectors.with_vectors(example_table(planted_examples(4)), encoder, np.arange(4) < 1)
    assert table["vector"].null_count == 3
    assert vectors.with_vectors(table, encoder)["vector"].null_count == 0 and len(network.seen) == 4


def test_a_changed_encoder_is_refused(model):
    with pytest.raises(InputError, match="has changed since"):
        labels(replace(model, head=replace(model.head, revision="0")), [marked("a [crane] here")])


def test_a_model_keeps_its_snapshot_and_one_without_is_stored_as_it_was(model):
    assert model.head.encoder == Encoder("counter", "1", "abc")
    earlier = replace(model, head=replace(model.head, snapshot=""))
    assert "snapshot" not in definition_of(earlier)
    opened = model_from(definition_of(earlier), rule_table([earlier]))
    assert opened.head.encoder.key == "counter 1"
    unclear = [marked("a  [crane] here")]
    assert labels(opened, unclear) == labels(model, unclear)


def test_without_the_extra_nothing_falls_back(model, monkeypatch):
    monkeypatch.setattr(vectors, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install 'spark-wsd\[encoder\]'"):
        labels(model, [marked("heron nest egg wing [crane] marsh reed")])


def test_the_command_says_what_is_wrong_before_it_starts_spark(wsd, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    path = write_jsonl(tmp_path / "examples.jsonl", as_rows(planted_examples(4)))
    train = "train", "--examples", path, "--store", tmp_path / "store", "--encoder", "any"
    assert "pip install" in wsd(*train, status=2).err
    assert "takes no --encoder" in wsd(*train, "--preset", "yarowsky", status=2).err


def test_an_answer_can_give_a_model_with_an_encoder_a_new_sense(model):
    unclear = marked("a  [crane] here", "machine")
    folded = planted_examples(30, senses=("origami",))
    rows = example_table([*folded, *planted_examples(30)]).drop_columns("senses")
    answers = {"crane": dict.fromkeys(window_keys(rows)[:6], "origami")}
    taught = with_answers(TableSource(rows), {"crane": model}, answers)["crane"]
    assert [row["sense"] for row in labels(taught, folded)].count("origami") > len(folded) / 2
    [label] = labels(taught, [unclear])
    assert label["sense"] == "machine" and label["rule"].startswith("by the encoder")
