"""What to tell the user about their seeds, before and after a bootstrap."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wsd.core.config import OTHER, Sense, Target
from wsd.core.wording import counted, in_quotes
from wsd.features import names
from wsd.features.matrix import positions_in
from wsd.learn.seed_rules import Seed
from wsd.learn.seeds.counting import Counts
from wsd.text.dictionaries import has_dictionary
from wsd.text.lexicon import Lexicon

_COLLAPSED_SHARE = 0.98
_MIN_MATCHES_TO_JUDGE = 10
_MIN_AGREEMENT = 0.5
_WORDS_TO_SUGGEST_FROM = 3000


class SeedCheck:
    """Which seeds occur near the target, and so which senses can be learned."""

    def __init__(
        self,
        target: Target,
        seeds: Sequence[Seed],
        occurrences: int,
        vocabulary: pa.Table,
        language: str,
    ) -> None:
        self._lexicon = Lexicon(language)
        self.target, self.occurrences, self._vocabulary = target, occurrences, vocabulary
        wanted = pa.array([rule for seed in seeds for rule in seed.rules], pa.string())
        found = dict(zip(wanted.tolist(), positions_in(wanted, vocabulary["feature"]), strict=True))
        self.rows = {
            seed: [found[rule] for rule in seed.rules if found[rule] >= 0] for seed in seeds
        }
        matched = {seed.sense for seed, rows in self.rows.items() if rows}
        seeded = [sense.name for sense in target.senses if sense.name in matched]
        self.seeded = self.senses = tuple(seeded)
        if seeded and not target.all_senses_named:  # `other` comes last, with seeds or without
            self.seeded = tuple(sorted(seeded, key=OTHER.__eq__))
            self.senses = (*(sense for sense in seeded if sense != OTHER), OTHER)
        self.can_learn = len(self.senses) > 1
        self.notes = self._notes()

    def _notes(self) -> list[str]:
        name = self.target.name
        if not self.occurrences:
            forms = in_quotes(self.target.forms or [name], "or")
            return [
                f"{name}: no occurrence of {forms} was found in the corpus. "
                "Check the spelling, or list its spellings under `forms:`."
            ]
        notes = []
        if self.target.all_senses_named and len(self.target.senses) < 2:
            notes.append(f"{name}: this method never answers `other`, so it needs two senses.")
        for sense in self.target.senses:
            if problem := self._problem(sense):
                notes.append(f"{name}.senses.{sense.name}: {problem}")
        return notes

    def _problem(self, sense: Sense) -> str | None:
        name, count = self.target.name, self.occurrences
        own = [seed for seed in self.rows if seed.sense == sense.name]
        missing = [seed for seed in own if not self.rows[seed] and not seed.from_definition]
        among = f"any of the {count:,} occurrences" if count > 1 else "the one occurrence"
        where = f'near {among} of "{name}"'
        remedy = self._correction(missing) or f"`wsd suggest {name}` shows words that do."
        if sense.name in self.seeded:
            if not missing:
                return None
            seeds = in_quotes([seed.typed for seed in missing])
            subject = f"the seeds {seeds} do" if len(missing) > 1 else f"the seed {seeds} does"
            return f"{subject} not occur {where}. {remedy}"
        if own:
            seeds = in_quotes([seed.typed for seed in own], "or")
            return f"no seed ({seeds}) occurs {where}, so this sense cannot be learned. {remedy}"
        if sense.name == OTHER:
            return None
        lack = (
            "its definition has no content word that sets it apart from the other senses"
            if sense.definition
            else "it has no seeds"
        )
        return f"{lack}, so this sense cannot be learned. Give it two or three `seeds`."

    def _correction(self, seeds: Sequence[Seed]) -> str | None:
        """For the first seed that looks like a slip of the keys for a word near the target."""
        misspelled = [seed.words for seed in seeds if self._is_misspelled(seed.words)]
        if not misspelled:
            return None
        common = self._vocabulary[:_WORDS_TO_SUGGEST_FROM]
        words = names.nearby_words(common["feature"]).to_pylist()
        documents = dict(zip(words, common["documents"].to_pylist(), strict=True))
        for typed in (one for one in misspelled if one not in documents):
            # Dictionaries lack most names, and "iphone" is no slip for "phone".
            alike = [word for word in words if word and word[0] == typed[0]]
            for word in get_close_matches(typed, alike, 1, cutoff=0.8):
                return f'Did you mean "{word}" ({counted(documents[word], "document")})?'
        return None

    def _is_misspelled(self, word: str) -> bool:
        """Without a dictionary, nothing tells a misspelled word from a rare one."""
        language = self._lexicon.language
        return word.isalpha() and not self._lexicon.knows(word) and has_dictionary(language)


class Diagnosis(NamedTuple):
    one_sided: bool
    notes: list[str]
    seeds: list[dict[str, Any]]  # per seed, the senses that its matches ended in


def review_outcome(check: SeedCheck, counts: Counts) -> Diagnosis:
    """Notice a target that has collapsed into one sense, lost one, or drifted from its seeds."""
    name, senses, is_closed = check.target.name, check.senses, check.target.all_senses_named
    named = counts.labelled[: None if is_closed else -1]
    one_sided = is_closed and np.count_nonzero(counts.shares) < 2
    share = named.max() / max(counts.labelled.sum(), 1)
    if len(named) > 1 and (one_sided or share >= _COLLAPSED_SHARE):
        notes = [
            f"{name}: the model has collapsed into one sense: {share:.1%} of the labels are "
            f'"{senses[named.argmax()]}". Give the other senses more seeds, or more text.'
        ]
    else:
        notes = [
            f"{name}.senses.{senses[sense]}: no occurrence gets this sense. Its seeds may be rare "
            f"here, or as common near other senses. `wsd suggest {name}` shows other words."
            for sense in np.flatnonzero(named == 0)
        ]
    seeds = []
    for seed, rows in check.rows.items():
        if not rows:
            continue
        ended = counts.occurrences[rows].max(axis=0)
        seeds.append(
            {"seed": seed.typed, "sense": seed.sense, "labelled": ended.astype(int).tolist()}
        )
        # A common word also stands near senses that nobody named, which does no harm.
        ended = ended if seed.sense == OTHER else ended[: len(named)]
        agreement = ended[senses.index(seed.sense)] / max(ended.sum(), 1)
        judged = ended.sum() >= _MIN_MATCHES_TO_JUDGE and not seed.from_definition
        if judged and agreement < _MIN_AGREEMENT:
            notes.append(
                f"{name}.senses.{seed.sense}: this sense has drifted from the seed "
                f'"{seed.typed}". Of the {ended.sum():,.0f} occurrences that have this seed and a '
                f"named sense, {agreement:.0%} got this one. "
                "Replace the seed if it is misleading, or else add more like it."
            )
    return Diagnosis(bool(one_sided), notes, seeds)
