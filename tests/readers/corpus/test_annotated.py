import random

import pytest

from wsd.core.errors import InputError
from wsd.core.records import Document, PassedOver, Reject
from wsd.readers.corpus.documents import read_documents
from wsd.readers.options import ReadOptions
from wsd.text.finder import Finder
from wsd.text.forms import Form
from wsd.text.occurrences import document_rows, occurrence_table

CRANE = Finder({"crane": [Form("crane", False)]})


def read(content, format):
    return list(read_documents(content.encode().splitlines(keepends=True), format, ReadOptions()))


def line(id, form, head="_", misc="_"):
    return f"{id}\t{form}\t{form.lower()}\tNOUN\t_\t_\t{head}\tdep\t_\t{misc}\n"


def sentences(document):
    """Each as a list of tokens."""
    _, starts, sentence, words = document.annotation
    assert all(list(sentence(at).words) == words(at) for at in range(len(starts)))
    return [list(zip(*sentence(number), strict=True)) for number in range(len(starts))]


def spans(document):
    return [document.text[t[0] : t[1]] for tokens in sentences(document) for t in tokens]


SPANISH = (
    line(1, "Dame", 0)
    + line("2-3", "del")
    + line(2, "de", 4)
    + line(3, "el", 4)
    + line("3.1", "nada")
    + line(4, "pan", 1, "SpaceAfter=No")
    + line(5, ".", 1)
)


@pytest.mark.parametrize("comment", ["", "# text = Dame del pan.\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_multi_word_tokens(comment, newline):
    (document,) = read((comment + SPANISH).replace("\n", newline), "conllu")
    assert document.text == "Dame del pan."
    assert spans(document) == ["Dame", "del", "del", "pan", "."]
    (tokens,) = sentences(document)
    assert tokens[2] == (5, 8, "el", "el", "NOUN", "", "dep", 3)
    assert tokens[0][-1] == 0


def test_words_that_spell_their_token_divide_it():
    (document,) = read(line("1-2", "verlo") + line(1, "ver") + line(2, "lo"), "conllu")
    assert spans(document) == ["ver", "lo"]


def test_a_token_that_the_text_spells_differently():
    content = "# text = “a” b\n" + line(1, "``") + line(2, "a") + line(3, "''") + line(4, "b")
    assert spans(read(content, "conllu")[0]) == ["", "a", "", "b"]


def test_documents():
    a = line(1, "a") + "\n"
    content = f"# sent_id = s\n{a}{a}# newdoc id = d\n{a}{a}# newdoc\n1\tbroken\n\n{a}# newdoc\n{a}"
    first, second, third, broken, last = read(content, "conllu")
    assert [doc.doc_id for doc in (first, second, third, last)] == ["s", "1", "d", "4"]
    assert third.text == "a a"
    assert isinstance(broken, Reject)


def test_truncated_conllu():
    with pytest.raises(InputError, match="truncated"):
        read(SPANISH[:-12], "conllu")


@pytest.mark.parametrize("seed", range(30))
def test_offsets_select_the_words(seed):
    rng = random.Random(seed)
    vocabulary = ["a", "s/p", "1/2", "/", "🦩", "e\u0301", "C++", "#apple", "NN", "_"]
    sentences = [rng.choices(vocabulary, k=rng.randint(1, 6)) for _ in range(3)]
    words = [word for sentence in sentences for word in sentence]
    conllu = "# newdoc\n" + "\n".join(
        "".join(line(n, w, 0, rng.choice(["_", "SpaceAfter=No"])) for n, w in enumerate(s, 1))
        for s in sentences
    )
    tagged = rng.choice([" ", "  ", "\t"]).join(f"{word}/NN/{word}" for word in words)
    assert spans(read(conllu, "conllu")[0]) == words
    assert spans(read(tagged, "tagged")[0]) == words


def test_tagged():
    document, broken = read(
        "Cranes/NNS/crane flew/VBD/fly ././. Go/VB/go\n\nno/DT tags\n", "tagged"
    )
    assert document.text == "Cranes flew . Go"
    assert document.annotation.scheme == "penn"
    first, second = sentences(document)
    assert first[1] == (7, 11, "flew", "fly", "VERB", "VBD", "", 1)
    assert second[0][-1] == 0
    assert broken == Reject(2, "'no/DT' is not word/TAG/lemma")


def test_a_window_reaches_into_the_neighbouring_sentences():
    words = [f"w{number:03}" for number in range(200)]
    words[100] = "crane"
    blocks = (
        "".join(line(n, w) for n, w in enumerate(words[at : at + 7], 1)) for at in range(0, 200, 7)
    )
    (document,) = read("# newdoc\n" + "\n".join(blocks), "conllu")
    rows = document_rows("", document, CRANE.find(document.text))
    [row] = occurrence_table(rows).to_pylist()
    assert row["tokens_before"].split() == words[40:100]
    assert row["tokens_after"].split() == words[101:161]
    assert row["parse"].startswith('[2,["w098","w099","crane"')


ODD_LINES = ["1\tshort\n", "1" + "\t_" * 8 + "\n", "\t" * 9 + "\n", "# late\n", " \n", "\n"]


def random_conllu(rng):
    def sentence():
        words = rng.choices(["a", "é", "b", "c", "d", "Crane"], k=rng.randint(0, 3))
        remarks = [f"# text = {' '.join(words)}\n"] * rng.choice([0, 1, 1, 1, 1, 2])
        remarks += rng.choices(["# sent_id = s\n", "# text_en = x\t\n", "#text=crane\n"], [9, 3, 1])
        remarks += ["# newdoc id = d\n"] * (rng.random() < 0.04)
        lines = [line(n, word) for n, word in enumerate(words, 1)]
        lines += rng.choices(["", *ODD_LINES], [20, *[1] * len(ODD_LINES)])
        return "".join(remarks + lines)

    return "\n".join(sentence() for _ in range(40)) + "\n"


def random_tagged(rng):
    tokens = [
        "a/DT/a",
        "é/NN/é",
        "Crane/NN/crane",
        "x/NN/crane",
        "1/2/CD/1/2",
        "a/XX/a",
        "a/DT",
        "",
    ]
    weights = [20, 20, 3, 1, 1, 1, 1, 1]
    return "\n".join(" ".join(rng.choices(tokens, weights, k=3)) for _ in range(40))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("format", ["conllu", "tagged"])
def test_screening_changes_no_occurrence_reject_or_count(format, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("wsd.readers.corpus.conllu._PIECE_BYTES", rng.choice([100, 10_000]))
    lines = (
        {"conllu": random_conllu, "tagged": random_tagged}[format](rng).encode().splitlines(True)
    )
    chunks = [b"".join(lines[at : at + 15]) for at in range(0, len(lines), 15)]

    def outcome(screen):
        records = list(read_documents(chunks, format, ReadOptions(), screen=screen))
        documents = [one for one in records if isinstance(one, Document)]
        return (
            [row for one in documents for row in document_rows("", one, CRANE.find(one.text))],
            [one for one in records if isinstance(one, Reject)],
            len(documents) + sum(one.documents for one in records if isinstance(one, PassedOver)),
        )

    assert outcome(CRANE.screen) == outcome(None)


@pytest.mark.parametrize(
    ("format", "record"), [("conllu", "# text = a\n" + line(1, "a") + "\n"), ("tagged", "a/DT/a\n")]
)
def test_sound_records_without_a_target_are_only_counted(format, record):
    records = read_documents([record.encode() * 5], format, ReadOptions(), screen=CRANE.screen)
    assert list(records) == [PassedOver(5)]


@pytest.mark.parametrize("ending", ["_\t\n", "\n", "_ \n"])
def test_the_last_field_may_be_empty_or_have_white_space_after_it(ending):
    (document,) = read(line(1, "a").removesuffix("_\n") + ending + "\n", "conllu")
    assert spans(document) == ["a"]


def test_a_phrase_across_a_sentence_break_is_not_its_own_context():
    (document,) = read("See/VB/see Mr/NNP/mr ././. Crane/NNP/crane leave/VB/leave", "tagged")
    hits = Finder({"mr": [Form("mr . crane", False)]}).find(document.text)
    [row] = occurrence_table(document_rows("", document, hits)).to_pylist()
    assert (row["tokens_before"], row["tokens_after"]) == ("See", "leave")
