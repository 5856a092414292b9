import pytest

from wsd.core.errors import InputError
from wsd.core.records import Example
from wsd.readers.examples.reader import read_examples
from wsd.readers.examples.senseval import answer_line
from wsd.readers.options import ReadOptions

EVAL = b"n\n700001\nA <tag>crane</> flew.\n\n700002\n\nTwo <tag>cranes</>.\n"
XML = """<?xml version="1.0" encoding="iso-8859-1"?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus><lexelt item="crane.n">
<instance id="crane.1"><answer senseid="group-0"/><context>
&bquo;Café&equo; &amp; <head sats="s">crane</head> <sat id="s">fly</sat>
</context></instance>
<instance id="crane.2"><answer senseid="a"/><answer senseid="b"/>
<context>Two <head>cranes</head></context></instance>
</lexelt></corpus>"""


def read(files, labelled=True, keys=()):
    return read_examples(list(files.items()), ReadOptions(), labelled=labelled, keys=keys)


def read_xml(text):
    return read({"a.xml": text.encode("latin-1")})


def test_training_file():
    content = b'800001\r\nA cafe&acute. &dash. \r\n<hdl>a</hdl> <tag "12-p or 13?">crane</>.\r\n'
    (example,) = read({"TRAIN/crane.cor": content})
    assert example[:7] == ("crane.800001", "crane", "A café - a crane.", 11, 16, ("12", "13"), None)


def test_unkeyed_instances(caplog):
    files = {"crane-n.eval": EVAL, "task.key": b"crane-n 700002 1 2\r\ncrane-v 700001 3\r\n"}
    (example,) = read(files)
    assert (example.id, example.senses, example.pos) == ("crane-n.700002", ("1", "2"), "NOUN")
    assert "Skipped 1 " in caplog.text
    assert len(read(files, labelled=False)) == 2


def test_an_answer_file_is_a_key_only_on_request():
    answers = ("answers.txt", b"crane-n 700001 1/0.9 !! sure\n")
    with pytest.raises(InputError, match="--key"):
        read(dict([("crane-n.eval", EVAL), answers]))
    assert read({"crane-n.eval": EVAL}, keys=[answers])[0].senses == ("1",)


def test_keys_that_disagree():
    with pytest.raises(InputError, match="b.key, line 1"):
        read({"crane-n.eval": EVAL, "a.key": b"crane-n 700001 1", "b.key": b"crane-n 700001 2"})


def test_xml_and_its_key():
    first, second = read({"a.xml": XML.encode("latin-1"), "key": b"crane crane.1 P fly%1\n"})
    assert first[:6] == ("crane.1", "crane.n", "“Café” & crane fly", 9, 14, ("P", "fly%1"))
    assert (second.senses, second.where) == (("a", "b"), "a.xml, line 7")


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: xml.replace("<corpus>", "").replace("</corpus>", ""),
        lambda xml: xml.replace("&amp;", "&"),
        lambda xml: xml.replace('"/>', '">'),
        lambda xml: xml.replace("</instance>", "", 1),
        lambda xml: xml.replace("</context>", "", 1),
        lambda xml: xml.replace("</instance>", "</instance></instance></instance>", 1),
        lambda xml: xml.replace("Two", '<s> Two<p="CD"/> <@>\x0c'),
        lambda xml: xml.replace('<sat id="s">fly</sat>', "<head>fly</head>"),
    ],
)
def test_ill_formed_xml(damage):
    assert read_xml(damage(XML)) == read_xml(XML)


def test_bare_angle_brackets_stay_text():
    assert read_xml(XML.replace("Two", "1 < 2 AT&T"))[1].text == "1 < 2 AT&T cranes"


def test_entities_declared_in_the_file_are_not_resolved(tmp_path):
    (tmp_path / "outside").write_text("outside")
    doctype = f'[<!ENTITY x SYSTEM "{(tmp_path / "outside").as_uri()}">]'
    xml = XML.replace('SYSTEM "lexical-sample.dtd"', doctype).replace("Two", "&x;")
    assert read_xml(xml)[1].text == "&x; cranes"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XML[:-40], "truncated"),
        (XML.replace("<head>cranes</head>", "cranes"), "line 7: no <head>"),
        ("<html/>", "not a Senseval"),
    ],
)
def test_unreadable_xml(text, message):
    with pytest.raises(InputError, match=message):
        read_xml(text)


@pytest.mark.parametrize(
    ("id", "target", "expected"),
    [
        ("crane-n.700001", "crane", "crane-n 700001 big_bird"),
        ("crane.40001", "crane.n", "crane crane.40001 big_bird"),
        ("crane.n.bnc.001", "crane.n", "crane.n crane.n.bnc.001 big_bird"),
        ("row 1", "crane", "crane row_1 big_bird"),
    ],
)
def test_answer_line(id, target, expected):
    assert answer_line(Example(id, target, "crane", 0, 5), "big bird") == expected
