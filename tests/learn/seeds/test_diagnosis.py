import pyarrow as pa
import pytest

from wsd.core.config import Sense, Target
from wsd.learn.seed_rules import SeedReader
from wsd.learn.seeds.diagnosis import SeedCheck
from wsd.learn.seeds.pooled import PooledLearner

NEARBY = "heron", "radial", "phone", "tower", "zorblax", "montaña"


def notes(*senses, occurrences=40, language="en"):
    target = Target("crane", senses, ("crane", "cranes"))
    features = [f'"{word}" nearby' for word in NEARBY]
    vocabulary = pa.table({"feature": features, "documents": [3] * len(features)})
    seeds = SeedReader(target, language, PooledLearner.features).seeds
    return SeedCheck(target, seeds, occurrences, vocabulary, language).notes


@pytest.mark.parametrize(
    ("seed", "language", "meant"), [("towerr", "en", "tower"), ("montañq", "es", "montaña")]
)
def test_a_misspelled_seed_gets_a_correction(seed, language, meant):
    [note] = notes(Sense("a", (seed,)), language=language)
    assert note.endswith(f'Did you mean "{meant}" (3 documents)?')


@pytest.mark.parametrize(
    ("seed", "language"),
    [
        ("racial", "en"),  # a word of its own
        ("iphone", "en"),  # a name
        ("tower _", "en"),  # the word occurs, but not in this place
        ("zorblax _", "en"),
        ("a tower", "en"),
        ("montaje", "es"),
        ("towerr", "yo"),  # no dictionary says that it is misspelled
    ],
)
def test_a_seed_that_is_only_absent_gets_no_correction(seed, language):
    [note] = notes(Sense("a", (seed,)), language=language)
    assert note.endswith("`wsd suggest crane` shows words that do.")


def test_a_sense_without_seeds_is_told_so():
    bare, defined = Sense("a"), Sense("b", definition="the crane")
    first, second = notes(bare, defined, Sense("other"))
    assert first.startswith("crane.senses.a: it has no seeds, so this sense cannot be learned.")
    assert second.startswith("crane.senses.b: its definition has no content word that sets it")


def test_the_words_agree_with_the_numbers():
    [one] = notes(Sense("a", ("heron", "egret")), occurrences=1)
    assert 'the seed "egret" does not occur near the one occurrence of "crane".' in one
    [two] = notes(Sense("a", ("heron", "egret", "stork")))
    assert 'the seeds "egret" and "stork" do not occur near any of the 40 occurrences' in two


def test_an_absent_target_is_named_with_its_forms():
    [note] = notes(Sense("a", ("heron",)), occurrences=0)
    assert 'no occurrence of "crane" or "cranes" was found' in note
