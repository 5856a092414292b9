"""The names that carried columns get in `labels`."""

import re
from collections.abc import Sequence

from wsd.core.errors import InputError
from wsd.model.labelling import LABELS
from wsd.readers.corpus.shards import Shard


def check_carried_names(shards: Sequence[Shard]) -> None:
    for carry in {shard.options.carried for shard in shards}:
        names = [*LABELS.names, "carried", *map(column_name, carry)]
        for name in carry:
            if names.count(column_name(name)) > 1:
                raise InputError(f'--carry {name}: the labels already have a column "{name}".')


def column_name(carried: str) -> str:
    """Delta allows other characters in a name only with a feature that few readers have."""
    return re.sub(r"\W+", "_", carried.strip().lower())
