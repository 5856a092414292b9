"""What the user asks for: targets, their senses and seeds, and how deeply to analyse."""

from dataclasses import dataclass

DEPTHS = ("surface", "parsed")
NAME = "name"
OTHER = "other"  # the sense of an occurrence that has none of the named ones
PARTS_OF_SPEECH = (NAME, "noun", "verb", "adjective", "adverb")
# These may stand at the top, or per target.
SHARED_KEYS = (
    "case_sensitive",
    "one_sense_per_document",
    "min_confidence",
    "all_senses_named",
    "acronym",
)


@dataclass(frozen=True)
class Sense:
    name: str
    seeds: tuple[str, ...] = ()
    definition: str = ""
    forms: tuple[str, ...] = ()  # spellings that always have this sense, as in a confusion set
    pin: tuple[str, ...] = ()  # rules that decide for this sense whatever else matches
    pos: tuple[str, ...] = ()  # the sense is only ever one of these PARTS_OF_SPEECH


@dataclass(frozen=True)
class Target:
    name: str
    senses: tuple[Sense, ...] = ()
    forms: tuple[str, ...] = ()  # empty until the name's inflections are filled in
    case_sensitive: bool = False
    one_sense_per_document: bool = True
    min_confidence: float = 0.0
    ban: tuple[str, ...] = ()  # rules that are never learned
    # Filled in with the forms. Models of format 1 have none, and keep the search of that time.
    language: str = ""
    tagger: str = ""  # the spaCy pipeline, if a sense's `pos` may need one
    all_senses_named: bool = False  # if so, no occurrence is OTHER for lack of a sense
    acronym: bool = False  # if so, each sense's name is a long form, and so are its forms

    @property
    def named_senses(self) -> tuple[Sense, ...]:
        return tuple(sense for sense in self.senses if sense.name != OTHER)


@dataclass(frozen=True)
class Config:
    targets: tuple[Target, ...] = ()
    language: str = "en"
    analysis: str | None = None  # None leaves the depth to the command
    pipeline: str | None = None  # None is spaCy's small pipeline for the language
    origin: str = "the configuration"  # for messages
    # The settings of a target that only examples or an inventory name. Confidence is calibrated on
    # lone occurrences, so the document has a say only on request.
    unlisted: Target = Target("", one_sense_per_document=False)
