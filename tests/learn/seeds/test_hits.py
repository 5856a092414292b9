import pyarrow as pa

from wsd.api.texts import occurrence_tables
from wsd.core.config import Sense, Target
from wsd.learn.seeds.evidence import TableEvidence
from wsd.learn.seeds.hits import count_seed_hits
from wsd.learn.seeds.pooled import PooledLearner
from wsd.text.analysis import Analysis
from wsd.text.finder import Finder
from wsd.text.forms import Form


def test_an_occurrence_with_two_spellings_of_a_seed_is_one_hit():
    texts = ["A leaf, a crane.", "Leaves, a crane.", "A leaf, leaves, a crane.", "A crane lifts."]
    target = Target("crane", (Sense("bird", ("leaf",)), Sense("machine", ("lift",))), ("crane",))
    table = pa.concat_tables(occurrence_tables(texts, Finder({"crane": [Form("crane")]})))
    [crane] = count_seed_hits(TableEvidence(table), [target], Analysis(), PooledLearner)
    assert [seed.hits for seed in crane.seeds] == [3, 1]


def test_hits_and_conflicts_are_counted_per_seed():
    texts = ["A heron and a crane."] * 3 + ["The crane lifts a beam to the nest."] * 10
    texts += ["A crane folded of paper, to lift.", "One crane.", "A bass."]
    senses = (
        Sense("bird", ("heron", "nest", "heronn")),
        Sense("machine", ("lift",)),
        Sense("origami", ("folded of paper",)),
    )
    targets = [Target("crane", senses, ("crane",)), Target("seal", senses, ("seal",))]
    table = pa.concat_tables(occurrence_tables(texts, Finder({"crane": [Form("crane", False)]})))
    crane, seal = count_seed_hits(TableEvidence(table), targets, Analysis(), PooledLearner)
    assert (crane.occurrences, crane.seeded, crane.can_learn) == (15, 14, True)
    assert crane.seeds == [
        ("bird", "heron", 3, 0, None),
        ("bird", "nest", 10, 10, "machine"),
        ("bird", "heronn", 0, 0, None),
        ("machine", "lift", 11, 11, "bird"),
        ("origami", "folded of paper", 1, 1, "machine"),
    ]
    assert 'Did you mean "heron"' in crane.notes[0]
    assert '100% of the occurrences with the seed "nest" also have a seed' in crane.notes[1]
    assert not seal.can_learn and {seed.hits for seed in seal.seeds} == {0}
