import pytest
from marked import PARSED, SURFACE, marked

from wsd.features.extractor import RICH, FeatureSet, extract_features
from wsd.text.occurrences import example_table


def features(text, analysis=PARSED, pos=None, **wanted):
    table = example_table([marked(text, pos=pos)])
    found = extract_features(table, analysis, FeatureSet(RICH, **wanted))
    return set(found.names.take(found.values.indices).to_pylist())


@pytest.mark.parametrize(
    ("text", "feature"),
    [
        ("She showed very great [promise].", 'object of lemma "show"'),
        ("The [promise] was broken.", 'object of lemma "break"'),
        ("The [promises] that he made were empty.", 'object of lemma "make"'),
        ("He bakes bread and [onions].", 'object of lemma "bake"'),
        ("The [band] played loudly.", 'subject of lemma "play"'),
        ("They sold the [scrap] metal.", 'modifies lemma "metal"'),
        ("The offer was very [generous].", 'modifies lemma "offer"'),
        ("He [shook] off the dust.", 'has particle lemma "off"'),
        ("He [shook] his head.", 'has object tag "NN"'),
        ("A [band] of robbers came.", 'leads by a preposition to lemma "robber"'),
    ],
)
def test_relations_are_named_by_what_they_mean(text, feature):
    assert feature in features(text)


def test_a_position_has_every_token_type():
    found = {name for name in features("We saw French [bands].") if name.endswith("just before")}
    types = '"french"', 'lemma "french"', 'tag "JJ"', "a capitalized word", '"saw french"'
    assert {f"{type} just before" for type in types} <= found
    assert found & features("We saw German [bands].") > {"a capitalized word just before"}
    assert any(name.startswith("a word like") for name in found)


def test_a_hint_replaces_the_tagger():
    found = features("The [promise] was broken.", pos="VERB")
    assert 'part of speech "VERB"' in found and 'part of speech "NOUN"' not in found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kept all his [promises]", True),
        ("[promises] to keep", False),
        ("keep a b c [promise]", False),
    ],
)
def test_an_idiom_matches_inflected_and_with_small_gaps(text, expected):
    found = features(text, SURFACE, idioms=("keep promise",))
    assert ('in the idiom "keep promise"' in found) == expected
