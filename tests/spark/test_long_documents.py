"""A document that is worked on in parts gives exactly what it gives as a whole."""

import random
from contextlib import closing
from itertools import groupby

import pyarrow as pa
import pytest
from planted import documents, sentence

from wsd.api.model import Model
from wsd.api.texts import occurrence_tables
from wsd.core.config import Sense, Target
from wsd.learn.fit import fit
from wsd.learn.material import Material
from wsd.learn.method import Method
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.loop import bootstrap, in_groups
from wsd.learn.seeds.pooled import PooledLearner
from wsd.model.labelling import label_in_blocks, label_occurrences
from wsd.model.stored import rule_table
from wsd.spark.count import SparkEvidence
from wsd.spark.source import SparkSource
from wsd.spark.vocabulary import shares_of_features
from wsd.system.compat import from_arrow
from wsd.text.analysis import Analysis
from wsd.text.blocks import LongDocument, blocks
from wsd.text.finder import Finder
from wsd.text.forms import forms_of

SENSES = Sense("bird", ("heron",)), Sense("machine", ("lift",))
TARGETS = [
    Target("crane", SENSES, ("crane", "crane fly", "cranes", "fly")),  # some overlap
    Target("jib", SENSES, ("jib",), one_sense_per_document=False),
]
ORDER = [(key, "ascending") for key in ("position", "target", "start_char")]


def long_text(seed):
    rng = random.Random(seed)
    senses = rng.choices(["bird", "machine"], [seed, 2], k=60)
    words = ["crane", "crane fly", "jib"]
    return " ".join(sentence(rng, one, rng.choice(words)) + " the" * 80 for one in senses)


SHORT = [row["text"] for row in documents(40, words=("crane", "jib"))]
TEXTS = [long_text(1), *SHORT[:20], long_text(2), long_text(3), *SHORT[20:], long_text(4)]


@pytest.fixture(scope="module")
def occurrences():
    finder = Finder({target.name: forms_of(target) for target in TARGETS})
    return pa.concat_tables(occurrence_tables(TEXTS, finder))


@pytest.fixture(scope="module")
def models(occurrences):
    return bootstrap(TableEvidence(occurrences), TARGETS, Analysis(), PooledLearner)


@pytest.mark.parametrize(("batch", "rows"), [(1000, 7), (3, 10), (10, 10), (25, 50)])
@pytest.mark.parametrize("marked", [False, True])
def test_labels_do_not_depend_on_the_parts(occurrences, models, batch, rows, marked):
    parts = list(label_in_blocks(occurrences.to_batches(batch), models, rows, marked=marked))
    labels, whole = pa.concat_tables(parts), label_occurrences(occurrences, models, marked=marked)
    assert labels.sort_by(ORDER) == whole.sort_by(ORDER)
    assert max(map(len, parts)) < 2 * rows
    keys = list(zip(labels["position"].to_pylist(), labels["target"].to_pylist(), strict=True))
    assert len(list(groupby(keys))) == len(set(keys))


def test_a_long_document_may_have_none_of_the_forms(occurrences):
    document = next(iterator := blocks(occurrences.to_batches(), 10))
    assert isinstance(document, LongDocument)
    assert not len(document.select_forms(Target("crane", forms=("hoist",))))
    assert not list(document.parts())
    iterator.close()


def test_a_long_string_is_labelled_in_parts(models, monkeypatch):
    whole = Model(models).label_many(TEXTS)
    monkeypatch.setattr("wsd.api.texts.ROWS_PER_TABLE", 6)
    monkeypatch.setattr("wsd.api.model.ROWS_PER_TABLE", 6)
    assert Model(models).label_many(TEXTS) == whole


def test_rules_do_not_depend_on_the_parts(spark, occurrences, models, monkeypatch):
    monkeypatch.setattr("wsd.spark.count.ROWS_PER_BLOCK", 9)
    with closing(SparkEvidence(from_arrow(spark, occurrences), len(occurrences))) as evidence:
        in_parts = bootstrap(evidence, TARGETS, Analysis(), PooledLearner)
    assert rule_table(in_parts.values()) == rule_table(models.values())
    assert in_parts["crane"].training == models["crane"].training


def test_rules_do_not_depend_on_the_groups_of_targets(spark, occurrences, models, monkeypatch):
    monkeypatch.setattr("wsd.learn.seeds.loop._MOST_WEIGHTS", 1)
    assert list(in_groups(TARGETS, PooledLearner)) == [[target] for target in TARGETS]
    source = SparkSource(from_arrow(spark, occurrences), len(occurrences))
    apart = fit(source, Material({one.name: one for one in TARGETS}), Method())
    assert rule_table(apart.values()) == rule_table(models.values())


def test_rules_do_not_depend_on_the_shares_of_features(spark, occurrences, monkeypatch):
    for module in ("vocabulary", "source"):
        monkeypatch.setattr(f"wsd.spark.{module}.OCCURRENCES_PER_SHARE", len(occurrences) // 7)
    monkeypatch.setattr("wsd.spark.vocabulary._COUNTS_TO_HOLD", 10)
    monkeypatch.setattr(PooledLearner, "limits", (2, 25))  # fewer features than there are
    with SparkSource(from_arrow(spark, occurrences), len(occurrences)).evidence() as evidence:
        assert max(shares_of_features(evidence._sizes).values()) > 2
        in_shares = bootstrap(evidence, TARGETS, Analysis(), PooledLearner)
    whole = bootstrap(TableEvidence(occurrences), TARGETS, Analysis(), PooledLearner)
    assert rule_table(in_shares.values()) == rule_table(whole.values())
    assert all(model.learned for model in whole.values())
