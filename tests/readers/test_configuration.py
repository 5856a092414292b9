from pathlib import Path

import pytest
from planted import CONFIG

from wsd.core.errors import InputError
from wsd.readers.configuration import read_config


def read(text, encoding="utf-8"):
    content = text.encode(encoding) if isinstance(text, str) else text
    return read_config("words.yaml", content, encoding, needs_seeds=True)


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[2] / "conf").glob("*.yaml")), ids=str
)
def test_the_examples_are_valid(path):
    assert read(path.read_bytes()).targets


def test_seeds_and_names_stay_text():
    config = read("targets: {on: {senses: {1: {seeds: [no, 1990, 007, null]}, yes: {seeds: off}}}}")
    assert config.targets[0].name == "on"
    senses = {sense.name: sense.seeds for sense in config.targets[0].senses}
    assert senses == {"1": ("no", "1990", "007", "null"), "yes": ("off",)}


def test_settings_at_the_top_are_defaults_for_each_target():
    config = read(
        "min_confidence: .8\ncase_sensitive: yes\n"
        + CONFIG
        + "    case_sensitive: False\n    forms: ~"
    )
    [target] = config.targets
    assert (target.min_confidence, target.case_sensitive, target.forms) == (0.8, False, ())


def test_as_saved_on_windows():
    assert read("\ufeff" + CONFIG.replace("\n", "\r\n")) == read(CONFIG) == read(CONFIG, "utf-16")


def test_every_mistake_is_listed_with_file_and_key():
    text = """
langauge: en
min_confidence: 80%
targets:
  crane:
    senses:
      bird: {seed: [heron]}
      bird: {seeds: [heron]}
  bass:
    case_sensitive: maybe
    senses:
      fish: {seeds: [lake]}
      music: {seeds: [Lake, [guitar]]}
      beer: {seeds: "ale, pint"}
      shoe: {seeds: [lake]}
      rock:
"""
    with pytest.raises(InputError) as error:
        read(text)
    lines = str(error.value).splitlines()
    assert [line.split(": ")[:2] for line in lines] == [
        ["words.yaml", key]
        for key in (
            "line 8",
            "langauge",
            "min_confidence",
            "targets.bass.senses.music.seeds",
            "targets.bass.senses.beer.seeds",
            "targets.bass.senses.rock",
            "targets.bass.case_sensitive",
            "targets.bass.senses.shoe",
        )
    ]
    assert 'Did you mean "language"?' in lines[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "targets: give at least one"),
        (b"- crane", "expected `key: value`"),
        (b"targets:\n\tcrane:", "not valid YAML"),
        (b"targets: caf\xe9", "--encoding"),
        (b"language: english" + CONFIG.encode(), 'no language "english"'),
        (b"? [a]\n: b", "not valid YAML"),
    ],
)
def test_other_mistakes_name_their_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("{senses: {}}", "give at least one sense"),
        ("{senses: {other: {seeds: [a]}}}", "at least one sense besides `other`"),
        ("{senses: {a: {seeds: [a]}, other: {pos: verb}}}", "so it has no `pos`"),
        ("{senses: {a: {forms: [a]}}}", "at least two senses with `forms`"),
        ("{all_senses_named: true, senses: {a: {seeds: [a]}}}", "needs at least two senses"),
        ("{all_senses_named: true, senses: {a: {seeds: [a]}, other: {}}}", "give it seeds"),
    ],
)
def test_senses_that_leave_nothing_to_tell_apart(target, message):
    with pytest.raises(InputError, match=message):
        read(f"targets: {{crane: {target}}}")
