import random
from collections import Counter

import pytest
from planted import sentence, write_jsonl

from wsd.core.config import Config, Target
from wsd.core.errors import InputError
from wsd.core.records import Document
from wsd.evaluation.experiment import Experiment
from wsd.evaluation.pseudowords import MASK, masked_rows, split_by_document
from wsd.learn.method import Method
from wsd.text.finder import Finder
from wsd.text.forms import forms_of, with_forms
from wsd.text.occurrences import occurrence_table

WORDS = {"egret": "bird", "derrick": "machine", "napkin": "origami"}
FINDER = Finder({word: forms_of(with_forms(Target(word), "en")) for word in WORDS})


def masked(texts):
    documents = (Document(position, "", text) for position, text in enumerate(texts))
    return occurrence_table([row for one in documents for row in masked_rows("", one, FINDER, ())])


def texts(count, words, seed=0):
    rng = random.Random(seed)
    chosen = rng.choices(words, [3] + [1] * (len(words) - 1), k=count)
    return [" ".join(sentence(rng, WORDS[w], w) for _ in range(rng.randint(1, 4))) for w in chosen]


def test_neither_form_case_nor_article_gives_the_word_away():
    first, second = (
        masked([text]).select(["before", "word", "after"])
        for text in (
            'An egret met an "Egret" and EGRETS in Iran egrets.',
            'A derrick met a "derricks" and Derrick in Iran derrick.',
        )
    )
    assert first == second
    assert first["word"].to_pylist() == [MASK] * 4


@pytest.mark.parametrize(("count", "seed"), [(300, 0), (300, 1), (3500, 2)])
def test_sets_are_balanced_in_proportion_and_share_no_document(count, seed):
    words = ["egret", "derrick"]
    splits = split_by_document(masked(texts(count, words, seed)), words)
    for table in splits:
        assert len(set(Counter(word for (word,) in table["senses"].to_pylist()).values())) == 1
    hashes = [set(table["text_hash"].to_pylist()) for table in splits]
    assert sum(map(len, hashes)) == len(set.union(*hashes))
    sizes = [len(table) for table in splits]
    if count > 3000:
        assert sizes == [2000, 500, 500, 500]
    assert [size / sum(sizes) for size in sizes] == pytest.approx([4 / 7, *[1 / 7] * 3], abs=0.03)


def test_a_rare_word_is_refused():
    with pytest.raises(InputError, match='"napkin" occurs 0 times'):
        split_by_document(masked(texts(100, ["egret"])), ["egret", "napkin"])


def test_the_thesis_stops_by_its_rule_and_a_higher_threshold_shortens_its_list():
    seeds = {"egret": ["heron"], "derrick": ["lift"]}
    splits = split_by_document(masked(texts(250, list(seeds))), list(seeds))
    experiment = Experiment(splits, seeds, Method.chosen(Config(), True, preset="eker"))
    outcome = experiment.bootstrapped()
    assert 5 <= len(outcome.iterations) < 15
    assert (
        outcome.iterations[0]["training"].recall < 0.6 < 0.9 < outcome.recall <= outcome.precision
    )
    assert experiment.supervised(1).rules > experiment.supervised(3).rules > 0


def test_the_command_with_three_words(wsd, tmp_path):
    corpus = write_jsonl(tmp_path / "c.jsonl", [{"text": text} for text in texts(400, list(WORDS))])
    seeds = "heron,nest", "lift", "paper"
    result = wsd("pseudoword", *WORDS, "--seeds", *seeds, "--corpus", corpus, "--json").json
    assert (
        0.9 < result["recall"] == result["precision"] == result["iterations"][-1]["test"]["recall"]
    )
    assert result["supervised"]["recall"] > 0.9


def test_the_command_with_unnamed_words_and_uneven_shares(wsd, tmp_path):
    corpus = write_jsonl(tmp_path / "c.jsonl", [{"text": text} for text in texts(900, list(WORDS))])
    command = "pseudoword", *WORDS, "--seeds", "heron,nest", "--corpus", corpus, "--shares"
    assert wsd(*command, 15, "--json").json["f1"] > 0.9
    assert "must add up to 100" in wsd(*command, 60, 50, status=2).err
    assert "Raise its share" in wsd(*command, 0.1, status=2).err


def test_each_set_has_the_shares_asked_for():
    for table in split_by_document(masked(texts(1500, list(WORDS))), list(WORDS), [10]):
        sizes = Counter(word for (word,) in table["senses"].to_pylist())
        shares = [sizes[word] / len(table) for word in WORDS]
        assert shares == pytest.approx([0.1, 0.45, 0.45], abs=0.01)
