import random

import pytest

from wsd.errors import InputError
from wsd.readers.corpus import read_documents
from wsd.readers.options import ReadOptions
from wsd.records import Reject, Token


def read(content, format):
    return list(read_documents(content.encode().splitlines(keepends=True), format, ReadOptions()))


def line(id, form, head="_", misc="_"):
    return f"{id}\t{form}\t{form.lower()}\tNOUN\t_\t_\t{head}\tdep\t_\t{misc}\n"


def spans(document):
    sentences = document.annotation.sentences
    return [document.text[t.start_char : t.end_char] for tokens in sentences for t in tokens]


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
    (tokens,) = document.annotation.sentences
    assert tokens[2] == Token(5, 8, "el", "el", "NOUN", "", "dep", 3)
    assert tokens[0].head == 0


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
    first, second = document.annotation.sentences
    assert first[1] == Token(7, 11, "flew", "fly", "VERB", "VBD", "", 1)
    assert second[0].head == 0
    assert broken == Reject(2, "'no/DT' is not word/TAG/lemma")
