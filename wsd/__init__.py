"""Word sense labelling with readable decision lists.

Each name is imported when it is first used, so `import wsd` loads neither pyspark nor spaCy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wsd.api.fitting import bootstrap, train
    from wsd.api.model import Label, Model, load
    from wsd.api.spark_ml import SenseEstimator, SenseModel
    from wsd.errors import InputError
    from wsd.explanation import Explanation, Reason
    from wsd.records import Example
    from wsd.report.page import report_html

__all__ = [
    "Example",
    "Explanation",
    "InputError",
    "Label",
    "Model",
    "Reason",
    "SenseEstimator",
    "SenseModel",
    "bootstrap",
    "load",
    "report_html",
    "train",
]
_HOMES = {
    "wsd.api.fitting": ("bootstrap", "train"),
    "wsd.api.model": ("Label", "Model", "load"),
    "wsd.api.spark_ml": ("SenseEstimator", "SenseModel"),
    "wsd.errors": ("InputError",),
    "wsd.explanation": ("Explanation", "Reason"),
    "wsd.records": ("Example",),
    "wsd.report.page": ("report_html",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'wsd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
