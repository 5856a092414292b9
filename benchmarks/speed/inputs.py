"""What is timed: the bundled sample as the small input, and public data as the large one."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from wsd.api.fitting import checked_config
from wsd.core.config import Target
from wsd.text.forms import with_forms
from wsd.text.lexicon import Lexicon, stop_words

ROOT = Path(__file__).parents[2]
MEANINGLESS_SENSES = {  # their seeds only have to occur
    "a": {"seeds": ["army", "government", "king"]},
    "b": {"seeds": ["energy", "music", "water"]},
}


class Input(NamedTuple):
    name: str
    config: Path
    corpus: Path
    examples: Path
    test: Path
    pseudoword: tuple[str, ...]  # the arguments of `wsd pseudoword`

    @property
    def targets(self) -> list[Target]:
        config = checked_config(self.config, needs_seeds=True)
        return [with_forms(target, "en") for target in config.targets]

    @property
    def forms(self) -> list[str]:
        return [form for target in self.targets for form in target.forms]

    @property
    def shards(self) -> list[Path]:
        return sorted(self.corpus.glob("*.jsonl*"))


def small() -> Input:
    examples = [ROOT / "sample/examples.jsonl"] * 2
    pseudoword = "crane", "mercury", "--seeds", "bird,lift", "planet,metal"
    return Input("small", ROOT / "conf/demo.yaml", ROOT / "sample/corpus", *examples, pseudoword)


def large(data: Path) -> Input:
    examples = (data / f"senseval2/{part}.jsonl.gz" for part in ("train", "test"))
    pseudoword = "wine", "engine", "--seeds", "grape", "fuel"
    return Input("large", data / "enwiki-targets.yaml", data / "enwiki", *examples, pseudoword)


def documents_of(shards: Iterable[Path]) -> list[dict[str, str]]:
    rows = []
    for shard in shards:
        with (gzip.open if shard.suffix == ".gz" else open)(shard, "rb") as lines:
            rows += [{"id": row["id"], "text": row["text"]} for row in map(json.loads, lines)]
    return rows


def write_copies(corpus: Input, folder: Path, copies: int) -> None:
    """A folder per copy. They differ: true copies would be counted once, and flatter the result."""
    for shard in corpus.shards:
        original = gzip.decompress(shard.read_bytes())
        for copy in range(copies):
            content = original.replace(b'"text": "', b'"text": "%d ' % copy)
            path = folder / str(copy) / f"{shard.stem}.zst"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pa.compress(content, "zstd", asbytes=True))


def write_thousand_targets(corpus: Input, path: Path) -> Path:
    """Words of middling frequency."""
    text = gzip.decompress(corpus.shards[0].read_bytes()).decode()
    counts = Counter(Lexicon("en").lemma(word) for word in re.findall(r"\b[a-z]{4,}\b", text))
    words = [word for word, _ in counts.most_common() if word not in stop_words("en")][3000:4000]
    path.write_text(json.dumps({"targets": dict.fromkeys(words, {"senses": MEANINGLESS_SENSES})}))
    return path
