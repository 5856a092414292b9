"""Whatever the damage, a reader answers with sound records, rejects or an InputError."""

import random
from contextlib import suppress

import pytest

from wsd.errors import InputError
from wsd.readers.corpus import read_documents
from wsd.readers.examples import read_examples
from wsd.readers.inventory import read_inventory
from wsd.readers.options import ReadOptions
from wsd.records import Document

ROUNDS = 300
JSONL = '{"id": 1, "text": "é crane", "start": 2, "end": 7, "senses": ["a"]}\n' * 2
CSV = 'Title\nid,target,text,senses\n1,crane,"a\n""[crane]""",a|b\n2,crane,é crane,b\n'
CORPORA = {
    "jsonl": JSONL,
    "csv": CSV,
    "lines": "a\né\n",
    "text": "a\né\n",
    "tagged": "A/DT/a 1/2/CD/1/2 ././.\né/NN/é\n",
    "conllu": "# newdoc id = a\n# text = del\n"
    + "".join(f"{w}\t_\tX\t_\t_\t1\tdep\t_\t_\n" for w in ("1-2\tdel", "1\tde", "2\tel"))
    + "\n1\té\t_\tX\t_\t_\t0\troot\t_\t_\n\n",
}
EXAMPLES = {
    "a.jsonl": JSONL,
    "a.csv": CSV,
    "a.cor": '800001\nA &dash. <tag "1 or 2">crane</>.\n\n800002\n<tag "1">é</>\n',
    "a.xml": '<?xml version="1.0" encoding="utf-8"?><lexelt item="a"><instance id="1">'
    '<answer senseid="s"/><context>&#233; <head>a</head> b</context></instance></lexelt>',
}
INVENTORIES = {
    "a.yaml": 'targets:\n  a:\n    senses:\n      b: {pos: n, idioms: ["c d"], senses: {e: f}}\n',
    "a.dic": "<entry>a b<sen uid=1><gr>n</gr><ex>a</ex><sen uid=2><idi>a b</idi></sen></sen>",
    "a.senses": "a\nb 1 a\nc 1 b 1 a\n",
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


@pytest.mark.parametrize("format", CORPORA)
def test_corpora(format):
    for data, encoding in damaged(CORPORA[format]):
        with suppress(InputError):
            for record in read_documents([data + b"\n"], format, ReadOptions(encoding=encoding)):
                if isinstance(record, Document):
                    (record.doc_id + record.text).encode()
                    for number in range(len(record.annotation.starts) if record.annotation else 0):
                        one = record.annotation.sentence(number)
                        for start, end, head in zip(one.starts, one.ends, one.heads, strict=True):
                            assert 0 <= start <= end <= len(record.text)
                            assert 0 <= head < len(one.words)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name):
    for data, encoding in damaged(EXAMPLES[name]):
        with suppress(InputError):
            for example in read_examples(
                [(name, data)], ReadOptions(encoding=encoding), labelled=True
            ):
                assert 0 <= example.start_char < example.end_char <= len(example.text)
                assert example.id and example.target and example.senses


@pytest.mark.parametrize("name", INVENTORIES)
def test_inventories(name):
    for data, encoding in damaged(INVENTORIES[name]):
        with suppress(InputError):
            read_inventory([(name, data)], encoding)
