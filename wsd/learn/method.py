"""How models are learned. A preset is one value of `Method`, and nothing else knows of presets."""

from dataclasses import dataclass, replace

from wsd.core.config import DEPTHS, Config
from wsd.core.errors import InputError
from wsd.encoder.vectors import Encoder
from wsd.learn.examples.hierarchy import HierarchyLearner
from wsd.learn.examples.labelled import ExampleLearner
from wsd.learn.examples.regression import RegressionLearner
from wsd.learn.seeds.pooled import PooledLearner
from wsd.learn.seeds.seeded import SeedLearner
from wsd.learn.thesis import ThesisList, ThesisLoop
from wsd.model.target_model import TargetModel
from wsd.text.analysis import NEAR_TARGET, SUPPLIED, WHOLE_SENTENCE, Analysis, choose_analysis
from wsd.text.lexicon import REVISION

_PRESETS: dict[str, tuple[int, type[SeedLearner], type[ExampleLearner]]] = {
    "eker": (WHOLE_SENTENCE, ThesisLoop, ThesisList),
    # The hierarchy needs labelled examples, so from seeds this runs the thesis's loop too.
    "yarowsky": (NEAR_TARGET, ThesisLoop, HierarchyLearner),
}


@dataclass(frozen=True)
class Method:
    """Each learner names the features that it wants."""

    analysis: Analysis = Analysis()
    from_seeds: type[SeedLearner] = PooledLearner
    from_examples: type[ExampleLearner] = RegressionLearner
    encoder: Encoder | None = None
    keeps_encoder: bool = True  # otherwise it only teaches the rules

    @classmethod
    def chosen(
        cls,
        config: Config,
        has_seeds: bool,
        analysis: str | None = None,
        preset: str | None = None,
        encoder: str | None = None,
        teach_only: bool = False,
    ) -> "Method":
        """From the user's options. They win over the configuration."""
        for what, value, known in (("analysis", analysis, DEPTHS), ("preset", preset, _PRESETS)):
            if value and value not in known:
                raise InputError(f'There is no {what} "{value}". Use {" or ".join(known)}.')
        if not preset:
            usual = "surface" if has_seeds else "parsed"
            depth = choose_analysis(config, analysis or config.analysis or usual)
            loaded = Encoder.named(encoder) if encoder else None
            return cls(depth, encoder=loaded, keeps_encoder=not teach_only)
        if analysis == "surface":
            raise InputError(f"--preset {preset} needs tags. Leave out --analysis surface.")
        if encoder:
            raise InputError(f"--preset {preset} is a published method, and takes no --encoder.")
        reach, from_seeds, from_examples = _PRESETS[preset]
        return cls(choose_analysis(config, "parsed", reach), from_seeds, from_examples)

    @classmethod
    def of(cls, model: TargetModel) -> "Method":
        """The method that learns a model from seeds again."""
        learner = ThesisLoop if model.origin.learner == ThesisLoop.name else PooledLearner
        analysis = replace(model.analysis, revision=REVISION)
        return cls(analysis, learner, encoder=model.head.encoder if model.head else None)

    def for_tags(self, scheme: str | None) -> "Method":
        """A parsed analysis takes a corpus's own tags if it has them, or else needs a pipeline."""
        if self.analysis.tagger and scheme:
            return replace(self, analysis=Analysis(self.analysis.language, SUPPLIED + scheme))
        _ = self.analysis.key  # a missing pipeline shows now
        return self
