"""Our definitions beside scispaCy's: python -m benchmarks.acronyms_scispacy DATA

It needs only scispaCy, so it can run in an environment of its own. scispaCy gets a blank English
pipeline, which is its fastest. Both read the first shard on one core.
"""

import gzip
import json
import random
import sys
import time
from pathlib import Path

import spacy
from scispacy.abbreviation import AbbreviationDetector

from wsd.text.definitions import definitions
from wsd.text.long_forms import long_form_key

_SHOWN = 50


def main(data: Path) -> None:
    shard = min((data / "enwiki").glob("*.jsonl.gz"))
    texts = [json.loads(line)["text"] for line in gzip.decompress(shard.read_bytes()).splitlines()]
    nlp = spacy.blank("en")
    detector = AbbreviationDetector(nlp)

    def ours(text: str) -> list[tuple[str, str]]:
        return [(one.written, one.long_form) for one in definitions(text)]

    def theirs(text: str) -> list[tuple[str, str]]:
        return [(one.text, one._.long_form.text) for one in detector(nlp(text))._.abbreviations]

    found = {}
    for name, find in (("spark-wsd", ours), ("scispaCy", theirs)):
        start = time.perf_counter()
        pairs = [(number, *pair) for number, text in enumerate(texts) for pair in find(text)]
        seconds = time.perf_counter() - start
        found[name] = {(number, short, long_form_key(long)): long for number, short, long in pairs}
        print(f"{name}: {len(found[name]):,} in {len(texts):,} articles, {seconds:.2f} s")
    for name, other in (found, reversed(found)):
        alone = sorted(found[name].keys() - found[other].keys())
        print(f"\nOnly {name}: {len(alone):,}, such as")
        for key in random.Random(0).sample(alone, min(_SHOWN, len(alone))):
            print(f"  {key[1]!r} = {found[name][key]!r}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
