"""The files inside a zip or tar archive. Nothing is unpacked to the disk."""

import posixpath
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from io import BytesIO
from typing import IO

from wsd.core.errors import CutShortError, InputError
from wsd.readers.files.compression import DAMAGED, decompress, decompressed, reporting_damage

Member = tuple[str, IO[bytes]]


def members(name: str, file: IO[bytes]) -> Iterator[Member]:
    """Each file's name and bytes, in the archive's order. Read them in `reading_archive`."""
    found = _zip_members(file) if name.lower().endswith(".zip") else _tar_members(name, file)
    for member, content in found:
        member = posixpath.normpath(member)
        if not any(map(_is_hidden, member.split("/"))):
            # A tar may hold names in any encoding, and ours must be valid text.
            yield member.encode(errors="surrogateescape").decode(errors="backslashreplace"), content


def reading_archive() -> AbstractContextManager[None]:
    return reporting_damage(tarfile.TarError, zipfile.BadZipFile)


def unpacked(name: str, content: bytes) -> list[tuple[str, bytes]]:
    """The path and the bytes of each file in a small archive, whose codec is already undone."""
    plain_name = name if name.lower().endswith(".zip") else ".tar"
    with reading_archive():
        return [
            (f"{name}/{member}", b"".join(decompress(member, file)))
            for member, file in members(plain_name, BytesIO(content))
        ]


def _is_hidden(part: str) -> bool:
    """What macOS, Hadoop and version control leave beside the data."""
    return part in ("__MACOSX", "_SUCCESS") or (part.startswith(".") and part != "..")


def _zip_members(file: IO[bytes]) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(file)
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, archive.open(member)
    except (RuntimeError, ValueError):  # a password, or a method that Python lacks
        raise InputError(
            "the archive needs a password, or is packed in an unusual way. Unpack it first."
        ) from None


def _tar_members(name: str, file: IO[bytes]) -> Iterator[Member]:
    stream = decompressed(name, file)
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content
    # tarfile takes a cut or damaged header for the end. A whole archive ends in zeros.
    ending = stream.read(1 << 24)
    if not ending or ending.strip(b"\0"):
        raise CutShortError(DAMAGED)
