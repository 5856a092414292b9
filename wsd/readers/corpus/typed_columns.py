"""Documents from Arrow's typed columns, as Parquet files and Delta tables give them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from wsd.core.errors import InputError
from wsd.core.records import Document, Reject
from wsd.readers.corpus.path_values import PathValues
from wsd.readers.files.decoding import MAX_DOCUMENT_CHARS, TOO_LONG, decode_record
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import FieldPath, cell_text, find_field, missing_column


class Fields(NamedTuple):
    """Where a table has what we read of it. None stands for a column that it lacks."""

    text: FieldPath
    ids: tuple[FieldPath | None, ...]  # the id column, then the former ones
    carried: tuple[FieldPath | None, ...]

    @property
    def paths(self) -> list[FieldPath]:
        return list(dict.fromkeys(filter(None, [self.text, *self.ids, *self.carried])))


def match_fields(
    columns: Mapping[str, Any], options: ReadOptions, optional: Collection[str] = ()
) -> Fields:
    """`columns` has a dict for each struct. The carried names in `optional` may be absent."""

    def required(name: str, option: str) -> FieldPath:
        if path := find_field(columns, name):
            return path
        raise InputError(missing_column(columns, name, option))

    named_id = options.id_column
    return Fields(
        required(options.text_column or "text", "--text-column"),
        (
            required(named_id, "--id-column") if named_id else find_field(columns, "id"),
            *(find_field(columns, name) for name in options.former_id_columns),
        ),
        tuple(
            find_field(columns, name) if name in optional else required(name, "--carry")
            for name in options.carry
        ),
    )


def not_text(path: FieldPath) -> InputError:
    return InputError(f'the column "{".".join(path)}" is not text. Pass --text-column.')


def column_documents(
    positions: Sequence[int],
    columns: Mapping[FieldPath, pa.Array],
    fields: Fields,
    options: ReadOptions,
    from_path: PathValues,
    *,
    in_utc: Collection[FieldPath] = (),
) -> Iterator[Document | Reject]:
    """A batch's records. Times in the columns `in_utc` are instants, though they name no zone."""

    def cells(path: FieldPath | None, default: str | None = None) -> Iterable[str | None]:
        if path is None:
            return [default] * len(positions)
        try:
            values = columns[path].to_pylist()
        except (ValueError, OverflowError, pa.ArrowException) as error:
            raise InputError(f'the column "{".".join(path)}" cannot be read: {error}.') from None
        if pa.types.is_timestamp(columns[path].type) or pa.types.is_nested(columns[path].type):
            values = [_in_utc(value, path in in_utc) for value in values]
        return map(cell_text, values)

    defaults = map(from_path.partitions.get, options.carry)
    rows = zip(
        positions,
        columns[fields.text].cast(pa.large_binary()).to_pylist(),
        zip(*map(cells, fields.ids), strict=True),
        *map(cells, fields.carried, defaults),
        strict=True,
    )
    for position, content, ids, *carried in rows:
        text = decode_record(content or b"")
        if text is None:
            yield Reject(position, "the text is not UTF-8, or has a NUL", ids[0])
        elif len(text) > MAX_DOCUMENT_CHARS:
            yield Reject(position, TOO_LONG, ids[0])
        else:
            values, own_ids = (*carried, *from_path.matched), ids if any(ids) else ()
            yield Document(position, ids[0] or str(position), text, values, None, own_ids)


def _in_utc(value: Any, is_instant: bool) -> Any:
    """An instant reads the same whatever zone the session, the machine or the file has."""
    if isinstance(value, datetime):
        if value.tzinfo:
            return value.astimezone(UTC)
        return value.replace(tzinfo=UTC) if is_instant else value
    if isinstance(value, dict):
        return {key: _in_utc(item, is_instant) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_in_utc(item, is_instant) for item in value]
    return value
