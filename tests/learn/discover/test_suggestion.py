import pyarrow as pa
import pytest
from planted import TOPICS, documents

from wsd.api.texts import occurrence_tables
from wsd.learn.discover.suggestion import Suggestion, configuration_text, suggest_senses
from wsd.readers.configuration import read_config
from wsd.text.finder import Finder
from wsd.text.forms import Form


def suggested(texts):
    finder = Finder({"crane": [Form("crane", False), Form("cranes", False)]})
    return suggest_senses(pa.concat_tables(occurrence_tables(texts, finder)), "en", 8)


def topic_of(word):
    return next((topic for topic, words in TOPICS.items() if word in words), None)


@pytest.fixture(scope="module")
def senses():
    rows = documents(300, senses=["bird"] * 6 + ["machine"] * 3 + ["origami"])
    return suggested(row["text"] for row in rows)


def test_groups_recover_planted_senses_with_their_shares(senses):
    topics = [{topic_of(seed) for seed in sense.seeds} for sense in senses]
    assert topics == [{"bird"}, {"machine"}, {"origami"}]
    assert [sense.share for sense in senses] == pytest.approx([0.6, 0.3, 0.1], abs=0.06)
    assert all(line.word.lower().startswith("crane") for one in senses for line in one.lines)


def test_documents_made_from_one_template_give_one_line():
    texts = [row["text"] for row in documents(100, senses=["bird", "machine"])]
    template = " ".join([*TOPICS["bird"][:6], "crane", *TOPICS["bird"][6:12]])
    senses = suggested(texts + [f"{number}. {template}." for number in range(5)])
    lines = [line for sense in senses for line in sense.lines]
    assert sum(template[-30:] in line.after for line in lines) == 1 and len(lines) >= 6


@pytest.mark.parametrize("target", ["crane", "no", "c#: {x}", "1990"])
def test_the_configuration_reads_back_whatever_the_word(senses, target):
    text = configuration_text([Suggestion(target, 1, 1, senses)], "en")
    [read] = read_config("c.yaml", text.encode(), "utf-8", needs_seeds=True).targets
    assert read.name == target
    assert [list(sense.seeds) for sense in read.senses] == [sense.seeds for sense in senses]


@pytest.mark.parametrize(
    "texts", [[], ["crane"], ["a crane", "the crane"], ["Steel crane, tower and cable."] * 40]
)
def test_too_little_to_tell_apart_gives_no_senses(texts):
    assert len(suggested(texts)) < 2
