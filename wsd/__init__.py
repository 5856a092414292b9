"""Word sense labelling with readable decision lists.

Each name is imported when it is first used, so `import wsd` loads neither pyspark nor spaCy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wsd.api.acronyms import suggest_acronyms
    from wsd.api.fitting import bootstrap, train
    from wsd.api.jobs import bootstrap_store, label_store
    from wsd.api.model import Model, load
    from wsd.api.spark_ml import SenseEstimator, SenseModel
    from wsd.core.errors import InputError, StoreBusyError
    from wsd.core.records import Example, Label, Question
    from wsd.model.explanation import Explanation, Reason
    from wsd.report.page import report_html
    from wsd.store.runs import RunRecord

__all__ = [
    "Example",
    "Explanation",
    "InputError",
    "Label",
    "Model",
    "Question",
    "Reason",
    "RunRecord",
    "SenseEstimator",
    "SenseModel",
    "StoreBusyError",
    "bootstrap",
    "bootstrap_store",
    "label_store",
    "load",
    "report_html",
    "suggest_acronyms",
    "train",
]
_HOMES = {
    "wsd.api.acronyms": ("suggest_acronyms",),
    "wsd.api.fitting": ("bootstrap", "train"),
    "wsd.api.jobs": ("bootstrap_store", "label_store"),
    "wsd.api.model": ("Model", "load"),
    "wsd.api.spark_ml": ("SenseEstimator", "SenseModel"),
    "wsd.core.errors": ("InputError", "StoreBusyError"),
    "wsd.model.explanation": ("Explanation", "Reason"),
    "wsd.core.records": ("Example", "Label", "Question"),
    "wsd.report.page": ("report_html",),
    "wsd.store.runs": ("RunRecord",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'wsd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
