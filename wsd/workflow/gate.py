"""Keep a retrained model from replacing a better one."""

from collections.abc import Mapping, Sequence

from wsd.errors import InputError
from wsd.model import TargetModel
from wsd.prediction import predict
from wsd.records import Example
from wsd.workflow.run import Run


def worse_on_gold(
    run: Run, models: Mapping[str, TargetModel], gold: Sequence[Example]
) -> list[str]:
    """The targets whose active model gets more gold examples right than the new one does."""
    examples = [example for example in gold if example.target in models]
    if not examples:
        raise InputError(f"--gate: no example is of {', '.join(models)}; nothing was stored.")
    active = run.catalog.load(one for name, one in run.catalog.active.items() if name in models)
    worse = []
    for name, old in active.items():
        own = [example for example in examples if example.target == name]
        if not own:
            run.warn(f"{name}: --gate has no example of it, so its new model is not checked.")
            continue
        before, after = (_right(own, model) for model in (old, models[name]))
        if after < before:
            worse.append(name)
            run.warn(
                f"{name}: not promoted. The new model gets {after} of {len(own)} gold examples "
                f"right, and version {old.version} gets {before}."
            )
    return worse


def _right(examples: Sequence[Example], model: TargetModel) -> int:
    predictions = predict(examples, {model.target.name: model})
    return sum(
        one.sense in example.senses for one, example in zip(predictions, examples, strict=True)
    )
