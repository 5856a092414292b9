"""Paths on any Hadoop file system. Local ones need no JVM, so mistakes in them show at once."""

import glob
import os
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, NoReturn, Protocol
from urllib.parse import quote, unquote

from wsd.errors import InputError
from wsd.readers.compression import decompress

LOCAL = "file://"
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:/")


class File(NamedTuple):
    path: str  # fully qualified, and not percent-encoded
    size: int
    modified: int  # milliseconds
    inside: str  # the path below the folder that the user named; else the file's name


class FileSystem(Protocol):
    def list(self, pattern: str) -> Iterator[File]:
        """Every file at or under a path or glob. Nothing, if it matches nothing."""

    def exists(self, path: str) -> bool: ...
    def read(self, path: str) -> bytes: ...
    def read_part(self, path: str, start: int, length: int) -> bytes: ...
    def write(self, path: str, content: bytes) -> None: ...
    def delete(self, path: str) -> None: ...


def under_spark_submit() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def qualify(path: str) -> str:
    """The full form of a user's path. One without a scheme is on Hadoop's default file system."""
    if not _SCHEME.match(path) and (under_spark_submit() or "HADOOP_CONF_DIR" in os.environ):
        from wsd.spark.hadoop import HadoopFiles

        path = HadoopFiles().qualify(path)
    if _SCHEME.match(path) and not path.startswith("file:"):
        return path.rstrip("/")
    local = re.sub("^file:/+", "/", path)
    if path.startswith("file:") and not os.path.exists(local):
        local = unquote(local)
    return LOCAL + _resolved(os.path.expanduser(local))


def _resolved(path: str) -> str:
    """Follow links to folders, so that a shard under a moving `latest` link keeps one name."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def local_path(path: str) -> Path | None:
    return Path(path.removeprefix(LOCAL)) if path.startswith(LOCAL) else None


def to_uri(path: str) -> str:
    return quote(path, safe="/:@=,+", errors="surrogateescape")


def from_uri(uri: str) -> str:
    return re.sub("^file:/+", LOCAL + "/", unquote(uri, errors="surrogateescape"))


def shown(path: str) -> str:
    return path.removeprefix(LOCAL)


def file_system(path: str) -> FileSystem:
    if path.startswith(LOCAL):
        return LocalFiles()
    from wsd.spark.hadoop import HadoopFiles

    return HadoopFiles()


def list_files(pattern: str, what: str) -> list[File]:
    """The files that a user's file, folder or glob names, in order."""
    path = qualify(pattern)
    files = sorted(set(file_system(path).list(path)))
    if not files:
        problem = (
            "the folder is empty" if file_system(path).exists(path) else "no such file or folder"
        )
        raise InputError(f"{pattern}: {problem}. Check the path of the {what}.")
    return files


def read_files(pattern: str, what: str) -> list[tuple[str, bytes]]:
    """The name and the decompressed content of each file. For small inputs only."""
    files = list_files(pattern, what)
    return [(shown(file.path), _decompressed(file.path)) for file in files]


def read_file(path: str, what: str) -> bytes:
    file, *others = list_files(path, what)
    if others:
        raise InputError(f"{path}: name one {what} file, not a folder.")
    return _decompressed(file.path)


def _decompressed(path: str) -> bytes:
    try:
        return b"".join(decompress(path, BytesIO(file_system(path).read(path))))
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{shown(path)}: {error}") from None


class LocalFiles:
    def list(self, pattern: str) -> Iterator[File]:
        named, roots = _expand(Path(shown(pattern)))
        for root in roots:
            if not os.path.isdir(root):
                yield _local_file(root, named)
                continue
            for folder, _, names in os.walk(root, onerror=_unreadable, followlinks=True):
                yield from (_local_file(os.path.join(folder, name), named) for name in names)

    def exists(self, path: str) -> bool:
        return os.path.exists(shown(path))

    def read(self, path: str) -> bytes:
        return Path(shown(path)).read_bytes()

    def read_part(self, path: str, start: int, length: int) -> bytes:
        with open(shown(path), "rb") as file:
            file.seek(start)
            return file.read(length)

    def write(self, path: str, content: bytes) -> None:
        os.makedirs(os.path.dirname(shown(path)), exist_ok=True)
        with open(shown(path), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def delete(self, path: str) -> None:
        os.remove(shown(path))


def _expand(pattern: Path) -> tuple[Path, list[str]]:
    """The folder named outright, and the matches. A real name's brackets are no wildcard."""
    real = next(path for path in (pattern, *pattern.parents) if os.path.exists(path))
    if real == pattern:
        return real if real.is_dir() else real.parent, [str(real)]
    rest = str(pattern.relative_to(real))
    found = glob.glob(rest, root_dir=real, recursive=True, include_hidden=True)
    return real, [str(real / one) for one in found]


def _local_file(path: str, named: Path) -> File:
    try:
        status = os.stat(path)
    except OSError as error:
        _unreadable(error)
    inside = os.path.relpath(path, named)
    return File(LOCAL + _resolved(path), status.st_size, status.st_mtime_ns // 10**6, inside)


def _unreadable(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from None
