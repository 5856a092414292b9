"""Label strings with trained models, in this process and with no Spark."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from wsd.api.texts import ROWS_PER_TABLE, occurrence_tables
from wsd.core.errors import InputError
from wsd.core.records import Label
from wsd.model import portable
from wsd.model.explanation import Explanation, explain
from wsd.model.labelling import LABEL_COLUMNS, label_in_blocks
from wsd.model.showing import best_rules
from wsd.model.stored import rule_table
from wsd.model.target_model import TargetModel
from wsd.store.models import active_versions, load_models
from wsd.store.store import Store
from wsd.system.files import file_system, locate
from wsd.text.finder import Finder
from wsd.text.forms import forms_of
from wsd.text.occurrences import OCCURRENCES

if TYPE_CHECKING:
    import pandas as pd

Path = str | os.PathLike[str]
FILE_IN_FOLDER = "model.parquet"  # where Spark ML and spaCy keep ours among their own files
_TARGETS_SHOWN = 20


LABEL = pa.schema([*map(OCCURRENCES.field, Label._fields[:4]), *LABEL_COLUMNS])
_NO_LABELS = LABEL.empty_table()
_TEXT_ORDER = [(key, "ascending") for key in ("position", "start_char", "target")]


class Model:
    """The models of some targets. Each text is a document, whose occurrences inform each other."""

    def __init__(self, targets: Mapping[str, TargetModel]) -> None:
        self.targets = dict(targets)

    @cached_property
    def finder(self) -> Finder:
        return Finder({name: forms_of(model.target) for name, model in self.targets.items()})

    def label(self, text: str) -> list[Label]:
        return self.label_many([text])[0]

    def label_many(self, texts: Iterable[str | None]) -> list[list[Label]]:
        """The labels of each text. Far quicker than a call per text."""
        table, bounds = self._labelled(texts)
        labels = list(map(Label, *(column.to_pylist() for column in table.columns)))
        return [labels[start:end] for start, end in pairwise(bounds.tolist())]

    def label_arrow(self, texts: Iterable[str | None]) -> pa.ListArray:
        """The same, as an Arrow list of structs per text."""
        table, bounds = self._labelled(texts)
        columns = [column.combine_chunks() for column in table.columns]
        structs = pa.StructArray.from_arrays(columns, LABEL.names)
        return pa.ListArray.from_arrays(bounds.astype(np.int32), structs)

    def _labelled(self, texts: Iterable[str | None]) -> tuple[pa.Table, np.ndarray]:
        """The labels in text order, and the row at which each text's start."""
        texts = texts if isinstance(texts, str) else list(texts)
        tables = filter(len, occurrence_tables(texts, self.finder))
        batches = (batch for table in tables for batch in table.to_batches())
        parts = [
            labels.select(["position", *Label._fields])
            for labels in label_in_blocks(batches, self.targets, ROWS_PER_TABLE)
        ]
        if not parts:  # the usual case for a single sentence
            return _NO_LABELS, np.zeros(len(texts) + 1, int)
        labels = pa.concat_tables(parts)
        if len(labels) > 1:
            labels = labels.sort_by(_TEXT_ORDER)
        bounds = labels["position"].to_numpy().searchsorted(np.arange(len(texts) + 1))
        return labels.remove_column(0), bounds

    def explain(self, text: str) -> list[Explanation]:
        """The labels, each with the rules for it and against it."""
        return explain(pa.concat_tables(occurrence_tables([text], self.finder)), self.targets)

    def rules(self) -> "pd.DataFrame":
        """As in the `rules` table. `weights` and `counts` follow `targets[name].senses`."""
        return rule_table(self.targets.values()).to_pandas()

    def save(self, path: Path) -> None:
        """Write one Parquet file, which `load` reads."""
        file = locate(os.fspath(path))
        file_system(file).write(file, portable.to_bytes(self.targets))

    def __reduce__(self) -> tuple[Any, ...]:
        # For worker processes. The finder cannot be copied, and is quickly made again.
        return Model, (self.targets,)

    def __repr__(self) -> str:
        targets = (f"{name}: {' | '.join(model.senses)}" for name, model in self.targets.items())
        return f"<wsd.Model {'; '.join(targets)}>"

    def _repr_html_(self) -> str:
        from wsd.core.templating import templates

        shown = list(self.targets.values())[:_TARGETS_SHOWN]
        template = templates("wsd.model").get_template("model.html")
        return template.render(models=shown, more=len(self.targets) - len(shown), best=best_rules)


def load(path: Path) -> Model:
    """From a store, whose active models it takes, or from what `save` or Spark ML wrote."""
    place = locate(os.fspath(path))
    files = file_system(place)
    if not files.exists(place):
        raise InputError(f"{os.fspath(path)}: no such store or saved model.")
    if files.exists(f"{place}/{FILE_IN_FOLDER}"):
        place = f"{place}/{FILE_IN_FOLDER}"  # from Spark Connect, it is a folder with one part
        parts = [one.path for one in files.list(place) if one.path.endswith(".parquet")]
        place = parts[0] if parts else place
    elif next((file.path for file in files.list(place)), None) != place:
        store = Store(place)
        return Model(load_models(store, active_versions(store)))
    return Model(portable.from_bytes(files.read(place), os.fspath(path)))
