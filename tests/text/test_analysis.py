import json
import random
from pathlib import Path

import pyarrow as pa
import pytest
import spacy

from wsd.core.config import Config
from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.features.extractor import FeatureSet, extract_features, parses
from wsd.text.analysis import Analysis, analyse, choose_analysis
from wsd.text.blocks import blocks
from wsd.text.lexicon import Lexicon, normalize
from wsd.text.occurrences import (
    WINDOW_CHARS,
    document_numbers,
    example_table,
    window,
)
from wsd.text.tokenizer import Tokenizer, tokenizer_for

PARSED = Analysis("en", "en_core_web_sm")
SAMPLE = Path(__file__).parents[2] / "sample/corpus/part-0.jsonl"


def marked(*texts):
    examples = []
    for text in texts:
        start, end = text.index("["), text.index("]") - 1
        examples.append(Example("", "crane", text.replace("[", "").replace("]", ""), start, end))
    return example_table(examples)


def features_of(text, analysis=None, phrases=()):
    features = extract_features(marked(text), analysis or Analysis(), FeatureSet(phrases=phrases))
    names = features.names.to_pylist()
    return {names[c]: v for c, v in zip(features.values.indices, features.values.data, strict=True)}


@pytest.mark.parametrize("language", ["en", "es"])
def test_tokens_are_spacys(language):
    texts = [json.loads(line)["text"] for line in SAMPLE.read_text().splitlines()]
    texts += ['("Mr. X," etc.) cannot U.S. (e.g. cats). don\'t A. "so".', "", " "]
    nlp = spacy.blank(language)
    expected = [" ".join(token.text for token in nlp(normalize(text))) for text in texts]
    assert tokenizer_for(Lexicon(language, 1)).tokenize(pa.array(texts)).to_pylist() == expected


def test_the_shortcuts_give_the_tokens_of_spacy_on_each_chunk_alone():
    choose = random.Random(0).choice
    words = "half brother Ab AB x dont he Mr etc well 20 o'clock".split()
    chunks = [
        choose(["", "(", '"'])
        + "-".join(choose(words) for _ in range(choose([1, 2, 3])))
        + choose(["", "'s"])
        + choose(["", ",", ".", ").", '"', ":)"])
        for _ in range(3000)
    ]
    tokenizer = Tokenizer(Lexicon("en"))
    expected = [tokenizer._slowly_split([chunk])[0] for chunk in chunks]
    assert tokenizer.tokenize(pa.array(chunks)).to_pylist() == expected


def test_a_language_without_spaces_is_segmented():
    assert tokenizer_for(Lexicon("zh")).words("我喜欢苹果") == ["我", "喜欢", "苹果"]


def test_features_are_lemmas_that_fade_and_exact_neighbours():
    features = features_of("Herons nested by the whooping [Cranes] of the old northern marshes.")
    assert features['"whoop" nearby'] == 1 > features['"nest" nearby'] > features['"heron" nearby']
    assert {'"the whooping" just before', 'between "whooping" and "of"', 'written "Cranes"'} < set(
        features
    )
    assert '"the" nearby' not in features


def test_watched_phrases_are_seen_on_one_side_only():
    phrases = ("power plant", "no", "1990")
    assert {f'"{p}" nearby' for p in phrases} < set(
        features_of("No [crane] at power plants in 1990", phrases=phrases)
    )
    assert '"power plant" nearby' not in features_of("the power [crane] plant", phrases=phrases)


def test_a_lone_word_has_features():
    assert 'between "∅" and "∅"' in features_of("[crane]")


def test_the_parse_is_of_the_targets_sentence_and_equals_spacys():
    table = analyse(
        marked("Birds\n\nIt rained. The tall [crane] lifted a beam. Then it fell."), PARSED
    )
    [parse] = parses(table)
    doc = spacy.load("en_core_web_sm")("The tall crane lifted a beam.")
    assert parse.words[parse.focus] == "crane"
    ours = list(zip(parse.words, parse.pos, parse.tags, parse.deps, parse.heads, strict=True))
    assert ours == [(t.text, t.pos_, t.tag_, t.dep_, t.head.i) for t in doc]


def test_only_stale_rows_are_analysed_again():
    parsed = analyse(marked("A [crane] flew."), PARSED)
    assert analyse(parsed, Analysis()) is parsed  # a parse serves the surface too
    mixed = analyse(
        pa.concat_tables([parsed, analyse(marked("A [crane] fell."), Analysis())]), PARSED
    )
    assert [parse.words[2] for parse in parses(mixed)] == ["flew", "fell"]


def test_a_missing_pipeline_is_named_with_its_remedy():
    with pytest.raises(InputError, match="spacy download nb_core_news_sm"):
        _ = choose_analysis(Config(language="nb"), "parsed").key


def test_windows_are_bounded_and_end_at_words():
    text = "alpha " * 200 + "crane" + " omega" * 200
    before, word, after = window(text, 1200, 1205)
    assert (set(before.split()), word, set(after.split())) == ({"alpha"}, "crane", {"omega"})
    assert len(window("x" * 10_000, 5000, 5005)[0]) == WINDOW_CHARS


@pytest.mark.parametrize("seed", range(10))
def test_regrouping_loses_no_row_and_cuts_no_document(seed):
    rng = random.Random(seed)
    positions = sorted(rng.choices(range(30), k=200))
    table = pa.table({"target": rng.choices(["crane", "bass"], k=200), "position": positions})
    parts = list(blocks(table.to_batches(rng.randint(1, 40)), rng.randint(20, 60)))
    assert pa.concat_tables(parts) == table
    assert sum(document_numbers(part)[-1] + 1 for part in parts) == len(set(positions))
