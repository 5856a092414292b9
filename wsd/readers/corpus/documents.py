"""A shard's bytes to documents. This runs on the executors, and streams."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from wsd.core.errors import InputError
from wsd.core.records import Document, Record, Reject
from wsd.readers.corpus.conllu import conllu_documents
from wsd.readers.corpus.path_values import PathValues, path_values
from wsd.readers.corpus.plain_text import file_document, line_documents
from wsd.readers.corpus.screening import Screen
from wsd.readers.corpus.tagged import tagged_documents
from wsd.readers.files.decoding import MAX_DOCUMENT_CHARS, TOO_LONG, is_utf8
from wsd.readers.files.names import TABLE_FORMATS, is_archive, plain_path
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import (
    BrokenRow,
    TableRow,
    cell_text,
    column_key,
    find_column,
    missing_column,
    with_nested,
)
from wsd.readers.tables.delimited import delimited_rows
from wsd.readers.tables.json_lines import json_rows
from wsd.readers.tables.workbook import workbook_rows

# Each line is a record, and its position is its line number from 0.
SPLITTABLE = frozenset({"jsonl", "lines"})
ARCHIVE = "archive"  # the format of an archive whose members' names give theirs

_FORMATS = TABLE_FORMATS | {
    ".txt": "text",
    ".text": "text",
    ".md": "text",
    ".lines": "lines",
    ".conllu": "conllu",
    ".tagged": "tagged",
}
_MAX_REMEMBERED_COLUMNS = 10_000
_LONGEST_EXACT_NUMBER = 2.0**63


def corpus_format(name: str, options: ReadOptions) -> str | None:
    by_name = _FORMATS.get(plain_path(name).suffix, ARCHIVE if is_archive(name) else None)
    return options.format or by_name


def can_split(format: str, options: ReadOptions) -> bool:
    """Whether pieces of a shard, cut at newline bytes, can be read apart from each other."""
    encoding = options.encoding
    return format in SPLITTABLE and (is_utf8(encoding) or "\n".encode(encoding) == b"\n")


def read_documents(
    chunks: Iterable[bytes],
    format: str,
    options: ReadOptions,
    first_position: int = 0,
    *,
    ends_shard: bool = True,
    screen: Screen | None = None,
    from_path: PathValues | None = None,
) -> Iterator[Record]:
    """Read a shard, or with `first_position` and `ends_shard` a piece of a splittable one.

    Each chunk but the last ends at a newline byte. A broken record is a `Reject`; a shard that is
    unreadable, ambiguous or truncated raises `InputError`, possibly after yielding documents.
    With a `screen`, documents without a target may only be counted.
    """
    from_path = from_path or path_values("", options)
    if format in ("jsonl", "csv", "xlsx"):
        rows = _rows(chunks, format, options, first_position, ends_shard)
        # The first piece vouches for the columns: a sparse one may be absent from a later piece.
        return _table_documents(rows, options, from_path, check_columns=first_position == 0)
    documents: Iterator[Record]
    if format == "lines":
        documents = line_documents(chunks, options.encoding, first_position, ends_file=ends_shard)
    elif format == "text":
        documents = file_document(chunks, options.encoding)
    elif format == "conllu":
        documents = conllu_documents(chunks, options.encoding, screen)
    elif format == "tagged":
        documents = tagged_documents(chunks, options.encoding, screen)
    else:
        raise ValueError(f"{format} is not read from a stream of bytes")
    if not options.carried:
        return documents
    # These formats have no columns, but may share a corpus with formats that do.
    carried = from_path.without_columns(options)
    return (
        one._replace(carried=carried) if isinstance(one, Document) else one for one in documents
    )


def _rows(
    chunks: Iterable[bytes], format: str, options: ReadOptions, first_position: int, ends: bool
) -> Iterable[TableRow | BrokenRow]:
    text = options.text_column or "text"
    if format == "csv":
        return delimited_rows(chunks, options, [text])
    if format == "xlsx":
        return workbook_rows(b"".join(chunks), options, [text])
    rows = json_rows(chunks, options.encoding, first_position, ends_file=ends)
    ids = (options.id_column or "id", *options.former_id_columns)
    return with_nested(rows, [text, *ids, *options.carry])


def _table_documents(
    rows: Iterable[TableRow | BrokenRow],
    options: ReadOptions,
    from_path: PathValues,
    *,
    check_columns: bool,
) -> Iterator[Document | Reject]:
    wanted = (options.text_column or "text", options.id_column or "id", *options.carry)
    defaults = [from_path.partitions.get(name) for name in options.carry]
    seen: dict[str, None] = {}

    @lru_cache(maxsize=1024)  # JSON records need not all have the same keys
    def locate(
        names: tuple[str, ...],
    ) -> tuple[int | None, int | None, list[int | None], list[int | None]]:
        text, doc_id, *carried = indexes = [find_column(names, name) for name in wanted]
        seen.update((names[index], None) for index in indexes if index is not None)
        if len(seen) < _MAX_REMEMBERED_COLUMNS:
            seen.update(dict.fromkeys(names))
        former = (find_column(names, name) for name in options.former_id_columns)
        return text, doc_id, carried, list(former)

    for row in rows:
        if type(row) is BrokenRow:
            yield Reject(row.position, row.reason)
            continue
        position, _, names, cells = row  # type: ignore[misc]
        text_at, id_at, carried_at, former_at = locate(names)
        text = None if text_at is None else cells[text_at]
        doc_id = None if id_at is None else cells[id_at]
        if text is None:
            text = ""
        if type(text) is not str:
            yield Reject(position, _not_a_string(text))
        elif len(text) > MAX_DOCUMENT_CHARS:
            yield Reject(position, TOO_LONG)
        elif type(doc_id) is float and abs(doc_id) >= _LONGEST_EXACT_NUMBER:
            yield Reject(position, "the id is a number too long to read exactly; put it in quotes")
        else:
            carried: tuple[str | None, ...] = from_path.matched
            if carried_at:
                own = zip(carried_at, defaults, strict=True)
                carried = (*[d if at is None else cell_text(cells[at]) for at, d in own], *carried)
            ids: tuple[str | None, ...] = (cell_text(doc_id),)
            if former_at:
                ids += tuple(None if at is None else cell_text(cells[at]) for at in former_at)
            own_ids = ids if any(ids) else ()
            yield Document(position, ids[0] or str(position), text, carried, None, own_ids)
    if seen and check_columns:
        _check_columns_occur(list(seen), options, from_path)


def _not_a_string(text: object) -> str:
    """The value itself is left out, since it may hold the record's id."""
    if isinstance(text, dict):
        return "the text is not a string but an object; name its field, as in --text-column a.b"
    return "the text is not a string"


def _check_columns_occur(names: list[str], options: ReadOptions, from_path: PathValues) -> None:
    keys = set(map(column_key, names))
    carried = [(name, "--carry") for name in options.carry if name not in from_path.partitions]
    named = [(options.text_column or "text", "--text-column"), (options.id_column, "--id-column")]
    for name, option in named + carried:
        if name and column_key(name) not in keys:
            raise InputError(missing_column(names, name, option))
