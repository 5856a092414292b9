"""Take the user's corrections into the active models, and learn from them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from wsd.learning.confusion import is_confusion_set
from wsd.learning.corrections import Corrections
from wsd.model import TargetModel
from wsd.spark.learn import learn
from wsd.text.features import EKER
from wsd.workflow.bootstrap import teach_encoder
from wsd.workflow.run import Run


def correct_store(run: Run, new: Mapping[str, Corrections]) -> dict[str, TargetModel]:
    """A model from seeds is learned again. One from examples must wait for its examples."""
    intake = run.read()
    models = run.catalog.load(run.catalog.active[name] for name in new)
    corrections = {name: {**models[name].corrections, **new[name]} for name in new}
    corrections = {name: dict(sorted(own.items())) for name, own in corrections.items()}
    alike = defaultdict(list)
    for name, model in models.items():
        models[name] = replace(model, corrections=corrections[name])
        if model.from_seeds:
            preset = "eker" if model.features.kind == EKER else None
            alike[model.analysis, preset, model.head.encoder if model.head else None].append(
                model.target
            )
        elif not is_confusion_set(model.target):
            run.warn(f"{name}: the corrections win now, and teach the next `wsd train`.")
    with run.timed("learn"):
        for (analysis, preset, encoder), targets in alike.items():
            occurrences = intake.occurrences([target.name for target in targets])
            taught = learn(occurrences, intake.rows, targets, analysis, preset, corrections)
            taught = teach_encoder(run, intake, taught, encoder)
            # Where learning fails, the old rules stay and the corrections still win.
            models |= {name: model for name, model in taught.items() if model.learned}
    return models
