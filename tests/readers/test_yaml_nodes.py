import pytest

from wsd.core.errors import InputError
from wsd.readers.configuration import read_config
from wsd.readers.examples.inventory import read_inventory


def config(text):
    return read_config("a.yaml", text.encode(), "utf-8", needs_seeds=False)


def inventory(text):
    return read_inventory([("a.yaml", text.encode())])


def nested(first, pattern, levels=9, items=10):
    lines = (
        f"a{n}: &a{n} " + pattern.format(",".join([f"*a{n - 1}"] * items)) for n in range(1, levels)
    )
    return "\n".join([f"a0: &a0 {first}", *lines, f"targets: *a{levels - 1}"])


def test_own_keys_win_over_merged_ones_and_earlier_over_later():
    merged = config("""
defaults: &defaults {min_confidence: 0.5, case_sensitive: true}
shared:
  strict: &strict {<<: *defaults, min_confidence: 0.9, ban: [the]}
targets:
  crane: {min_confidence: 0.1, <<: *defaults}
  bass: {<<: [*strict, *defaults]}
  "<<": {}
""")
    assert merged == config("""
targets:
  crane: {min_confidence: 0.1, case_sensitive: true}
  bass: {min_confidence: 0.9, case_sensitive: true, ban: [the]}
  "<<": {}
""")


def test_an_inventory_merges_too():
    text = "noun: &n {pos: noun}\ntargets: {crane: {senses: {bird: {<<: *n, definition: tall}}}}"
    [entry] = inventory(text).entries["crane"]
    assert (entry.pos, entry.definition) == ("NOUN", "tall")


@pytest.mark.parametrize("read", [config, inventory])
def test_no_break_spaces_are_spaces_and_null_is_blank(read):
    text = "targets:\n  crane:\n    senses:\n      tall bird: {definition: null}"
    assert read(text.replace(" ", "\xa0")) == read(text.replace("definition: null", ""))


def test_an_empty_inventory_is_refused():
    with pytest.raises(InputError, match="a.yaml: the file is empty"):
        inventory("# to do\n")


@pytest.mark.parametrize("read", [config, inventory])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (nested("[a,a,a,a,a,a,a,a,a,a]", "[{}]"), r"line \d: the aliases stand for more than"),
        (nested("{a: b}", "{{<<: [{}]}}"), "the aliases stand for more than"),
        (nested("x" * 20_000, "[{}]", levels=4), "the aliases stand for more than"),
        (nested("a", "[{}]", levels=900, items=1), "nested more than 100 deep"),
        ("targets: &a {crane: {senses: *a}}", r"line 1: \*a is inside"),
        ("targets: &a {<<: *a}", r"line 1: \*a is inside"),
        ("targets: {<<: [crane]}", "`<<` takes"),
        ("targets: *absent", "undefined alias"),
        ("unused: &a {}\ntargets: {}", "unknown key"),
        ("tragets: {crane: &a {}, bass: *a}", "unknown key"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
