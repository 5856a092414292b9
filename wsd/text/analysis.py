"""How windows are analysed, and bringing stored analyses up to date."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from wsd.core.config import Config
from wsd.core.errors import InputError
from wsd.core.machine import package_folder
from wsd.text.lexicon import REVISION, Lexicon
from wsd.text.parser import own_paragraph, parser_for, sentence_excerpt
from wsd.text.scalars import scalar
from wsd.text.tokenizer import tokenizer_for

SUPPLIED = "supplied:"  # starts the key of tokens that came with the corpus; the scheme follows
NEAR_TARGET = 12  # tokens parsed on each side
WHOLE_SENTENCE = 100


@dataclass(frozen=True)
class Analysis:
    language: str = "en"
    tagger: str | None = None  # a spaCy pipeline or a supplied scheme; None for `surface`
    reach: int = NEAR_TARGET
    revision: int = REVISION
    # If set, labelling parses only where the surface rules have less confidence than this.
    parses_below: float = 0

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.language, self.revision)

    @property
    def surface(self) -> "Analysis":
        return Analysis(self.language, revision=self.revision)

    @property
    def ahead(self) -> "Analysis":
        """What all occurrences get before they are labelled, and are stored with."""
        return self.surface if self.parses_below else self

    @property
    def runs_pipeline(self) -> bool:
        return self.tagger is not None and not self.tagger.startswith(SUPPLIED)

    @property
    def depth(self) -> str:
        return "parsed" if self.tagger else "surface"

    @property
    def key(self) -> str:
        """Names all that decides the result. A parse's key starts with that of its tokens."""
        tokens = f"{self.language} spacy-{_spacy_version()} r{self.revision};"
        if not (self.tagger and self.runs_pipeline):
            return tokens
        return f"{tokens} {self.tagger}-{pipeline_version(self.tagger)} ±{self.reach};"

    def check_scheme(self, scheme: str | None, what: str) -> None:
        """Refuse to apply rules about one scheme's tags to another's. None is raw text."""
        own = self.tagger if self.tagger and self.tagger.startswith(SUPPLIED) else None
        if self.tagger and own != (scheme and SUPPLIED + scheme):
            found = f"has its own {scheme} tags" if scheme else "is text without tags"
            raise InputError(
                f"{what} {found}, but the model's tag scheme is {self.tagger}. "
                "Train on input of that kind, or with --analysis surface, which uses no tags."
            )


def choose_analysis(config: Config, depth: str, reach: int = NEAR_TARGET) -> Analysis:
    language = config.language
    if depth == "surface":
        return Analysis(language)
    genre = "web" if language in ("en", "zh") else "news"
    tagger = config.pipeline or f"{language}_core_{genre}_sm"
    if Path(tagger, "meta.json").exists():
        tagger = str(Path(tagger).resolve())
    return Analysis(language, tagger, reach)


@cache
def _spacy_version() -> str:
    return version("spacy")


@cache
def pipeline_version(pipeline: str, way_out: str = "use --analysis surface") -> str:
    try:
        folder = Path(pipeline) if Path(pipeline).is_absolute() else package_folder(pipeline)
        number = json.loads((folder / "meta.json").read_text(encoding="utf-8"))["version"]
        if not Path(pipeline).is_absolute():
            return number
        # A user's own pipeline is often retrained in place, under the same version.
        weights = b"".join(path.read_bytes() for path in sorted(folder.glob("*/model")))
        return f"{number}-{xxh3_64_hexdigest(weights)}"
    except (ImportError, ValueError, OSError):
        raise InputError(
            f"The spaCy pipeline {pipeline} is not installed. Run `python -m spacy download "
            f"{pipeline}`, name another under `pipeline:`, or {way_out}."
        ) from None


def analyse(occurrences: pa.Table, analysis: Analysis) -> pa.Table:
    """Fill in tokens and parses from the windows, in the rows where they are missing or stale."""
    key, keys = analysis.key, occurrences["analysis"]
    rows = occurrences
    if keys.null_count < len(keys):
        current = pc.or_(pc.starts_with(keys, key), pc.starts_with(keys, SUPPLIED))
        stale = pc.invert(current.fill_null(False)).combine_chunks()
        rows = occurrences if stale.true_count == len(stale) else occurrences.filter(stale)
    if not len(rows):
        return occurrences
    sides = pa.concat_arrays(rows["before"].chunks + rows["after"].chunks)
    tokens = tokenizer_for(analysis.lexicon).tokenize(sides)
    fresh = {
        "analysis": pa.repeat(scalar(key), len(rows)),
        "tokens_before": tokens[: len(rows)],
        "tokens_after": tokens[len(rows) :],
        "parse": _parses(rows, analysis),
    }
    for name, values in fresh.items():
        if len(rows) < len(occurrences):
            values = pc.replace_with_mask(occurrences[name].combine_chunks(), stale, values)
        occurrences = occurrences.set_column(occurrences.schema.get_field_index(name), name, values)
    return occurrences


def _parses(rows: pa.Table, analysis: Analysis) -> pa.Array:
    if analysis.tagger is None:
        return pa.nulls(len(rows), pa.string())
    analysis.check_scheme(None, "The input")
    before, word, after = (rows[name].to_pylist() for name in ("before", "word", "after"))
    left, right = zip(*map(own_paragraph, before, after), strict=True)
    texts = pa.array([*left, *word, *right], pa.string())
    tokens = tokenizer_for(analysis.lexicon).tokenize(texts).to_pylist()
    sides = (tokens[start : start + len(rows)] for start in range(0, len(tokens), len(rows)))
    excerpts = [
        sentence_excerpt(left.split(), target.split() or ["_"], right.split(), analysis.reach)
        for left, target, right in zip(*sides, strict=True)
    ]
    parses = parser_for(analysis.tagger, analysis.lexicon).parse(excerpts)
    return pa.array([parse.to_json() for parse in parses], pa.string())
