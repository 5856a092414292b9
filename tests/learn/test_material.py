import pytest
from marked import marked

from wsd.core.config import Config, Sense, Target
from wsd.core.errors import InputError
from wsd.core.inventory import Inventory, SenseEntry
from wsd.learn.material import training_targets
from wsd.readers.configuration import parse_config

EXAMPLES = [marked("a [Kran]", "machine")._replace(where="a.csv, row 2")]


@pytest.mark.parametrize(
    ("configured", "forms"),
    [((), {"kran"}), ((Target("crane", forms=("hoist",)),), {"hoist"})],
)
def test_forms_are_the_marked_spans_unless_configured(configured, forms):
    assert set(training_targets(EXAMPLES, Config(configured), Inventory())["crane"].forms) == forms


def test_a_target_of_the_inventory_is_inflected():
    inventory = Inventory(entries={"onion": [SenseEntry("1", "a bulb")]})
    assert training_targets([], Config(), inventory)["onion"].forms == ("onion", "onions")


def test_a_sense_that_the_configuration_lacks_is_reported_with_its_row():
    config = Config((Target("crane", (Sense("bird"), Sense("hoist"))),))
    with pytest.raises(InputError, match='a.csv, row 2: "machine" is no sense of crane'):
        training_targets(EXAMPLES, config, Inventory())


@pytest.mark.parametrize("listed", [{}, {"targets": {"bass": {"min_confidence": 0.1}}}])
def test_settings_at_the_top_reach_a_target_that_is_not_listed(listed):
    def crane(**top):
        config = parse_config(top | listed, "config", needs_seeds=False)
        return training_targets(EXAMPLES, config, Inventory())["crane"]

    assert crane() == Target("crane", forms=("kran",), one_sense_per_document=False, language="en")
    top = {"case_sensitive": True, "one_sense_per_document": True, "min_confidence": 1e-5}
    assert crane(**top) == Target("crane", forms=("Kran",), language="en", **top)
