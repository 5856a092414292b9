import random
from dataclasses import replace

import pyarrow as pa
import pytest
from marked import CRANE, planted_examples, trained

from wsd.model.labelling import label_occurrences
from wsd.text.occurrences import by_target, example_table


@pytest.fixture(scope="module")
def models():
    plain = trained(planted_examples(20))
    other = trained(planted_examples(20, 1, ("bird", "origami")))
    watching = replace(other, features=replace(other.features, phrases=("the",)))
    kinds = plain, other, watching, replace(plain, lists={}), other
    return {
        name: replace(model, target=replace(CRANE, name=name))
        for name, model in zip("abcde", kinds, strict=True)
    }


@pytest.mark.parametrize("seed", range(5))
def test_targets_labelled_together_get_what_each_gets_alone(models, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("wsd.features.extractor._ROWS_TOGETHER", rng.choice([1, 12, 1000]))
    examples = [one._replace(target=rng.choice("abcde")) for one in planted_examples(40, seed + 2)]
    table = example_table(examples)
    alone = (label_occurrences(rows, models) for _, rows in by_target(table))
    assert label_occurrences(table, models).equals(pa.concat_tables(alone))
