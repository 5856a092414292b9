"""An open shard to documents, whatever its format, codec or archive."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO

from wsd.core.errors import InputError
from wsd.core.records import Document, PassedOver, Record, Reject
from wsd.readers.corpus.documents import ARCHIVE, corpus_format, read_documents
from wsd.readers.corpus.parquet import SIGNATURE, parquet_documents
from wsd.readers.corpus.path_values import path_values
from wsd.readers.corpus.screening import Screen
from wsd.readers.files.archives import members, reading_archive
from wsd.readers.files.compression import decompress
from wsd.readers.files.names import is_archive, is_compressed, plain_path
from wsd.readers.options import ReadOptions

# Each member of an archive starts at a multiple of this, so that no position depends on how many
# records the members before it have.
_POSITIONS_PER_MEMBER = 10**10


def read_shard(
    path: str,
    file: IO[bytes],
    format: str,
    options: ReadOptions,
    screen: Screen | None = None,
    *,
    optional: tuple[str, ...] = (),
    part: tuple[int, int] = (0, 1),
    member: str | None = None,
) -> Iterator[Record]:
    """The records of a shard, or of its `member`. `optional` and `part` are for Parquet."""
    name = member or path
    if is_archive(name):
        with reading_archive():
            yield from _archive_records(path, file, format, options, screen)
        return
    from_path = path_values(path, options, member)
    if format == "parquet":
        table = _plain_parquet(name, file)
        yield from parquet_documents(table, options, from_path, optional=optional, part=part)
    else:
        chunks = decompress(name, file)
        yield from read_documents(chunks, format, options, screen=screen, from_path=from_path)


def _plain_parquet(name: str, file: IO[bytes]) -> IO[bytes]:
    """The .gz of `a.parquet.gz` may name the codec inside the file, or one around it."""
    if not is_compressed(name):
        return file
    is_plain = file.read(len(SIGNATURE)) == SIGNATURE
    file.seek(0)
    return file if is_plain else BytesIO(b"".join(decompress(name, file)))


def _archive_records(
    path: str, file: IO[bytes], format: str, options: ReadOptions, screen: Screen | None
) -> Iterator[Record]:
    has_documents, number = False, -1
    for number, (name, content) in enumerate(members(path, file)):
        first = number * _POSITIONS_PER_MEMBER
        own_format = ARCHIVE if is_archive(name) else corpus_format(name, options) or format
        if own_format == ARCHIVE:
            kind = plain_path(name).suffix or "no suffix"
            yield Reject(first, f"a member ({kind}) in no known format; pass --format", name)
            continue
        has_documents = True
        try:
            for record in read_shard(path, content, own_format, options, screen, member=name):
                yield _placed(record, first, name if own_format == "text" else None)
        except InputError as error:
            raise type(error)(f"{name}: {error}") from None
    if number >= 0 and not has_documents:
        raise InputError("no name in the archive shows a known format. Pass --format.")


def _placed(record: Record, first: int, own_name: str | None) -> Record:
    """A member's record as the archive's. `own_name` names a member that is one document."""
    if isinstance(record, PassedOver):
        return record
    position = first + record.position
    if isinstance(record, Reject):
        return Reject(position, record.reason, own_name or record.doc_id)
    if own_name:
        return record._replace(position=position, doc_id=own_name, own_ids=(own_name,))
    return record._replace(position=position, doc_id=_id_at(record, position))


def _id_at(document: Document, position: int) -> str:
    return document.doc_id if document.own_ids[:1] == (document.doc_id,) else str(position)
