"""Sound input is read. Whatever the damage, a reader gives sound records, rejects or InputError."""

import random
from contextlib import suppress
from itertools import chain

import pytest

from wsd.core.errors import InputError
from wsd.core.records import Document
from wsd.readers.corpus.documents import read_documents
from wsd.readers.examples.inventory import read_inventory
from wsd.readers.examples.reader import read_examples
from wsd.readers.options import ReadOptions

ROUNDS = 300
LEAST_READ = 10  # of the damaged files. Some damage is harmless, and must not be refused.
JSONL = '{"id": 1, "text": "é crane", "start": 2, "end": 7, "senses": ["a"]}\n' * 2
CSV = 'Title\nid,target,text,senses\n1,crane,"a\n""[crane]""",a|b\n2,crane,é crane,b\n'
CONLLU = (
    "# newdoc id = a\n# text = del\n"
    + "".join(f"{w}\t_\tX\t_\t_\t1\tdep\t_\t_\n" for w in ("1-2\tdel", "1\tde", "2\tel"))
    + "\n1\té\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
)
COR = '800001\nA &dash. <tag "1 or 2">crane</>.\n\n800002\n<tag "1">é</>\n'
XML = (
    '<?xml version="1.0" encoding="utf-8"?><lexelt item="a"><instance id="1">'
    '<answer senseid="s"/><context>&#233; <head>a</head> b</context></instance></lexelt>'
)
YAML = 'targets:\n  a:\n    senses:\n      b: {pos: n, idioms: ["c d"], senses: {e: f}}\n'
DIC = "<entry>a b<sen uid=1><gr>n</gr><ex>a</ex><sen uid=2><idi>a b</idi></sen></sen>"

# Each sample, with what it holds.
CORPORA = {
    "jsonl": (JSONL, ["é crane"] * 2),
    "csv": (CSV, ['a\n"[crane]"', "é crane"]),
    "lines": ("a\né\n", ["a", "é"]),
    "text": ("a\né\n", ["a\né"]),
    "tagged": ("A/DT/a 1/2/CD/1/2 ././.\né/NN/é\n", ["A 1/2 .", "é"]),
    "conllu": (CONLLU, ["del é"]),
}
EXAMPLES = {
    "a.jsonl": (JSONL, [("crane", ("a",))] * 2),
    "a.csv": (CSV, [("crane", ("a", "b")), ("crane", ("b",))]),
    "a.cor": (COR, [("crane", ("1", "2")), ("é", ("1",))]),
    "a.xml": (XML, [("a", ("s",))]),
}
INVENTORIES = {
    "a.yaml": (YAML, {"e": "b"}),
    "a.dic": (DIC, {"2": "1"}),
    "a.senses": ("a\nb 1 a\nc 1 b 1 a\n", {"b": "a", "c": "b"}),
}
NOISE = [bytes([byte]) for byte in b"\0\xff\xc3\n\r\t \"',;|/\\<>&#*[]{}-.:0"] + [
    b"\xef\xbb\xbf",
    b"\xef\xbf\xbf",
    b"\\ud800",
]


def damaged(sample):
    rng = random.Random(sample)
    for _ in range(ROUNDS):
        data = sample.encode()
        for _ in range(rng.randint(1, 4)):
            at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
            insert = rng.choice([b"", rng.choice(NOISE), data[other : other + 12]])
            data = data[:at] + insert + data[at + rng.choice([0, 0, 1, 1, 5, 500]) :]
        yield data, rng.choice(["utf-8"] * 6 + ["cp1252", "utf-16"])


def readable(read, sample):
    """What is read from each damaged copy that is not refused."""
    results = []
    for data, encoding in damaged(sample):
        with suppress(InputError):
            results.append(read(data, encoding))
    assert sum(map(bool, results)) >= LEAST_READ
    return results


@pytest.mark.parametrize("format", CORPORA)
def test_corpora(format):
    def read(data, encoding):
        records = read_documents([data], format, ReadOptions(encoding=encoding))
        return [record for record in records if isinstance(record, Document)]

    sample, texts = CORPORA[format]
    assert [document.text for document in read(sample.encode(), "utf-8")] == texts
    for document in chain(*readable(lambda data, encoding: read(data + b"\n", encoding), sample)):
        (document.doc_id + document.text).encode()
        for number in range(len(document.annotation.starts) if document.annotation else 0):
            one = document.annotation.sentence(number)
            for start, end, head in zip(one.starts, one.ends, one.heads, strict=True):
                assert 0 <= start <= end <= len(document.text)
                assert 0 <= head < len(one.words)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    def read(data, encoding):
        return read_examples([(name, data)], ReadOptions(encoding=encoding), labelled=True)

    sample, marked = EXAMPLES[name]
    assert [(one.word, one.senses) for one in read(sample.encode(), "utf-8")] == marked
    for example in chain(*readable(read, sample)):
        assert 0 <= example.start_char < example.end_char <= len(example.text)
        assert example.id and example.target and example.senses


@pytest.mark.parametrize("name", INVENTORIES)
def test_inventories(name):
    def read(data, encoding):
        return read_inventory([(name, data)], encoding)

    sample, parents = INVENTORIES[name]
    assert read(sample.encode(), "utf-8").parents == parents
    for inventory in readable(read, sample):
        for sense in inventory.parents:  # the hierarchy has no circle
            for _ in inventory.parents:
                sense = inventory.parents.get(sense, sense)
            assert sense not in inventory.parents
        assert all(entry.sense for entry in chain(*inventory.entries.values()))
