"""A target finds its own forms and no other word, in text as people really have it."""

# ruff: noqa: E501

import random
import re
import unicodedata

import pytest

from wsd.core.config import Sense, Target
from wsd.core.errors import InputError
from wsd.core.records import Document
from wsd.text.finder import Finder
from wsd.text.forms import Form, count_forms, forms_of, with_forms
from wsd.text.legible import ODD_LETTER, oddities_in
from wsd.text.lexicon import Lexicon
from wsd.text.occurrences import document_rows, occurrence_table, select_forms
from wsd.text.tokenizer import tokenizer_for


def found(text, name, language="en", **settings):
    target = with_forms(Target(name, **settings), language)
    hits = Finder({name: forms_of(target)}).find(text)
    rows = select_forms(occurrence_table(document_rows("", Document(0, "", text), hits)), target)
    return [text[row["start_char"] : row["end_char"]] for row in rows.to_pylist()]


@pytest.mark.parametrize(
    ("language", "name", "own", "others"),
    [
        ("en", "base", "bases", "based basing basis baser"),
        ("en", "tax", "taxes", "taxed taxis"),
        ("en", "mass", "masses", "massed"),
        ("en", "leaf", "leaves", "leave left"),
        ("en", "bear", "bears", "born bore bearing"),
        ("en", "can", "cans", "could canned"),
        ("en", "lead", "leads", "led leading"),
        ("en", "x-ray", "x-rays X\u2011ray", "x-rayed"),
        ("en", "chairman", "chairmen", "chair"),
        ("en", "doe", "", "does"),
        ("en", "smartphone", "smartphones", ""),
        ("en", "deny", "denies denied denying", "denial"),
        ("en", "narrow", "narrows", "narrowed"),
        ("es", "planta", "plantas", "plantar plantó"),
        ("es", "valla", "vallas", "vallar valló"),
        ("es", "altar", "altares", "alta alto"),
        ("es", "vela", "velas", "velar"),
        ("es", "poder", "poderes", "puede pudo"),
        ("de", "Bank", "Banken Bänke", "Bankier"),
        ("de", "schloss", "Schlösser Schlosses", "schließen"),
        ("de", "Fuß", "FUSS Füße FUẞ", "Fuss"),
        ("fr", "avocat", "avocats", ""),
        ("pl", "zamek", "zamku zamkiem zamki", "zamknąć"),
        ("fi", "kieli", "kielen kieliä kielessä", "kielto"),
        ("tr", "dil", "DİL Dil diller", "DIL dıl"),
        ("tr", "kır", "KIR Kır", "kir KİR"),
        ("el", "οδός", "ΟΔΟΣ Οδός", ""),
        ("ar", "عين", "العين بالعين وعينه عيون", "معين"),
        ("he", "ספר", "הספר בספר והספרים", "מספר"),
        ("ko", "배", "배를 배가 배에서는 배들이", "배우 배추 선배"),
        ("en", "ATM", "ＡＴＭ ATMs", ""),
    ],
)
def test_forms(language, name, own, others):
    assert found(f"{name} {others} {own}", name, language) == [name, *own.split()]


def test_a_verb_sense_adds_the_verb_s_forms():
    senses = Sense("animal"), Sense("carry", pos=("verb",))
    assert found("bears bore borne", "bear", senses=senses) == ["bears", "bore", "borne"]


@pytest.mark.parametrize(
    ("language", "name", "text", "words"),
    [
        ("en", "power plant", "powered plant, power plants", ["power plants"]),
        ("en", "point of view", "points of view", ["points of view"]),
        ("en", "take off", "it took off", ["took off"]),
        ("es", "agujero negro", "los agujeros negros", ["agujeros negros"]),
        ("en", "don", "I don't, DON’T, the don's", ["don"]),
        ("en", "clock", "six o'clock, the 'clock'", ["clock"]),
        ("en", "bass", "drum'n'bass, bass'n'drum", ["bass"] * 2),
        ("fr", "avocat", "l'avocat", ["avocat"]),
        ("en", "C", "C++, C#, C++11, B&C and C.", ["C"]),
        ("en", "mercury", "mer\u00adcury mercury¹ mer-\ncury", ["mer\u00adcury", "mercury", "mer-\ncury"]),
        ("en", "mercury", "mercury-\nbased @mercury #mercury", ["mercury"] * 3),
        ("en", "organ", "organ\u00adisation organ\u200b.", ["organ"]),
        ("en", "km²", "5 km, 5 km².", ["km²"]),
        ("en", "file", "ﬁle proﬁle", ["ﬁle"]),
        ("en", "bank", "bank-\nruptcy river- \r\n bank", []),
        ("en", "x-ray", "an x-\nray", ["x-\nray"]),
        ("en", "Salesforce", "Sales-\nforce", ["Sales-\nforce"]),
        ("en", "bank", "https://example.org/bank/login jo@bank.example www.bank.xyz bank.com", []),
        ("en", "bank", "(example.org/bank?q=bank) /srv/bank/x C:\\bank bank.pdf bank@x.org", []),
        ("en", "bank", "river/bank, bank.The bank:see http://x.org Bank.com", ["bank"] * 3 + ["Bank"]),
        ("en", "crane", 'href="/tag/crane" <img alt="a crane here"> <crane>', []),
        ("en", "crane", '<a href="/x">crane</a> [crane](http://x.org/crane) a <b crane c> d', ["crane"] * 3),
        ("en", "booking.com", "at booking.com", ["booking.com"]),
        ("zh", "米", "他去了米兰，买了米。", ["米"]),
        ("zh", "苹果", "苹果公司的苹果", ["苹果"] * 2),
    ],
)  # fmt: skip
def test_words_in_their_surroundings(language, name, text, words):
    assert found(text, name, language) == words


def test_a_target_that_changes_its_search_gets_each_model_s_own_hits():
    old = Target("don", forms=("don",))
    new, text = with_forms(old, "en"), "The don: don't d\u00adon"
    hits = Finder({"don": forms_of(old) | forms_of(new)}).find(text)
    rows = occurrence_table(document_rows("", Document(0, "", text), hits))
    assert [select_forms(rows, one)["start_char"].to_pylist() for one in (old, new)] == [
        [4, 9],
        [4, 15],
    ]


def test_an_invisible_form_is_refused():
    with pytest.raises(InputError, match="only invisible"):
        with_forms(Target("crane", forms=("\u200b",)), "en")


def test_forms_are_counted_however_they_are_written():
    target = with_forms(Target("Fuß"), "de")
    assert count_forms({"Füße": 3, "Fuß": 3, "FU\u00adß": 1, "Hand": 9}, target) == {
        "fuß": 4,
        "füße": 3,
    }


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "heron.[1] <b>heron</b> heron;egret", "heron . heron heron ; egret"),
        ("en", "heron\u200b \u200b he\u00adron her-\non² ﬁsh", "heron heron heron ² fish"),
        ("en", "heron,egret *heron* see(heron) 1,000 3.5", "heron , egret * heron * see ( heron ) 1,000 3.5"),
        ("en", "at http://x.org/heron;a", "at http://x.org/heron;a"),
        ("en", "fossil- -rich", "fossil - - rich"),
        ("de", "im 20. Jahrhundert", "im 20. Jahrhundert"),
    ],
)  # fmt: skip
def test_tokens(language, text, tokens):
    assert tokenizer_for(Lexicon(language)).words(text) == tokens.split()


@pytest.mark.parametrize(
    ("language", "words", "lemmas"),
    [
        ("en", "liver Mars number Gemini building", "liver mars number gemini building"),
        ("en", "develops lifted hoped hopping mice cities", "develop lift hope hop mouse city"),
        ("en", "leaves buildings wings species", "leaves building wing species"),
        ("es", "río ríos plantas", "río río planta"),
        ("de", "Türen TÜR schloss", "tür tür schließen"),
        ("tr", "DİLLER KIR", "dil kır"),
    ],
)
def test_lemmas(language, words, lemmas):
    assert list(map(Lexicon(language).lemma, words.split())) == lemmas.split()


def test_every_odd_letter_is_noticed():
    letters = re.findall(ODD_LETTER, "".join(map(chr, range(0x1E000))))
    assert len(letters) > 2000 and all(oddities_in(letter.encode()) for letter in letters)


def slowly(text):
    """Spell out what a reader sees, letter by letter, and search that."""
    seen = []
    for at, letter in enumerate(text):
        if letter not in "\u00ad\u200b\ufeff":
            seen += [(one, at) for one in unicodedata.normalize("NFKC", letter.replace("¹", " "))]
    plain = "".join(letter for letter, _ in seen)
    matches = re.finditer(r"(?i)(?<!\w)(?<!\w')files?(?!\w)(?!'(?!s\b)\w)", plain)
    return [(seen[one.start()][1], seen[one.end() - 1][1] + 1) for one in matches]


@pytest.mark.parametrize("seed", range(40))
def test_offsets_agree_with_a_slow_reference_and_the_screen_hides_nothing(seed):
    pieces = "file FILE ﬁle fi ﬁ le s ｆ ile t ' é 😀 ¹ , \u00ad \u200b \ufeff".split() + [" "] * 6
    text = "".join(random.Random(seed).choices(pieces, k=400))
    finder = Finder({"file": [Form("file", False, "en"), Form("files", False, "en")]})
    assert [hit[:2] for hit in finder.find(text)] == slowly(text) != []
    assert all(finder.screen(word.encode()) for word in text.split() if finder.find(word))
