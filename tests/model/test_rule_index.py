import pyarrow as pa
import pytest

from wsd.features.matrix import positions_in
from wsd.model.rule_index import RuleIndex


@pytest.mark.parametrize("count", [0, 1, 20, 2000])
def test_few_names_and_many_get_the_places_that_arrow_finds(count):
    rules = pa.array([f'"ü{number % 900}" nearby' for number in range(1000)])[3:]
    index = RuleIndex(rules)
    for first in range(0, 2000, 20):
        names = pa.array([f'"ü{n}" nearby' for n in range(first, first + count)], pa.string())
        assert index.ranks(names).tolist() == positions_in(names, rules).tolist()
