"""Paths on any Hadoop file system. Local ones need no JVM, so mistakes in them show at once."""

import glob
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from wsd.core.errors import InputError
from wsd.core.machine import under_spark_submit
from wsd.core.records import File

LOCAL = "file://"
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:/")


class FileSystem(Protocol):
    def list(self, pattern: str) -> Iterator[File]:
        """Every file at or under a path or glob. Nothing, if it matches nothing."""

    def exists(self, path: str) -> bool: ...
    def read(self, path: str) -> bytes: ...
    def read_part(self, path: str, start: int, length: int) -> bytes: ...
    def write(self, path: str, content: bytes) -> None: ...
    def delete(self, path: str) -> None: ...
    def move_in(self, local: str, path: str) -> None:
        """Put a file of the local disk at the path, in place of any that is there."""


def qualify(path: str) -> str:
    """The full form of a user's path. One without a scheme is on Hadoop's default file system."""
    if not path.startswith("file:/") and (_SCHEME.match(path) or _default_may_be_remote()):
        from wsd.system.hadoop import HadoopFiles

        # Hadoop fills in the host, and spells the path as its listings will.
        path = HadoopFiles().qualify(path)
        if not path.startswith("file:/"):
            return path.rstrip("/") if path.count("/") > 1 else path
    return _qualify_local(path)


def locate(path: str) -> str:
    """As `qualify`, for what only the driver opens: what exists on the local disk comes first."""
    if not _SCHEME.match(path) and _expand(Path(shown(local := _qualify_local(path))))[1]:
        return local
    return qualify(path)


def _default_may_be_remote() -> bool:
    """Whether Hadoop must be asked. Its files are read first, since a JVM is slow to start."""
    if under_spark_submit():
        return True
    if "HADOOP_CONF_DIR" not in os.environ:
        return False
    context = getattr(sys.modules.get("pyspark"), "SparkContext", None)
    if context and context._active_spark_context:  # it may have been given a default in code
        return True
    spark = os.environ.get("SPARK_CONF_DIR") or Path(os.environ.get("SPARK_HOME", ""), "conf")
    defaults = Path(spark, "spark-defaults.conf")
    if defaults.is_file() and b"spark.hadoop.fs.default" in defaults.read_bytes():
        return True
    folders = [spark, *os.environ["HADOOP_CONF_DIR"].split(os.pathsep)]
    return any(_may_name_remote_default(Path(folder, "core-site.xml")) for folder in folders)


def _may_name_remote_default(site: Path) -> bool:
    try:
        root = ElementTree.parse(site).getroot()
    except FileNotFoundError:
        return False
    except (OSError, ElementTree.ParseError):
        return True
    if root.find(".//{*}include") is not None:
        return True
    return any(
        not one.findtext("value", one.get("value", "")).strip().startswith("file:")
        for one in root.iter("property")
        if one.findtext("name", one.get("name", "")).strip() in ("fs.defaultFS", "fs.default.name")
    )


def _qualify_local(path: str) -> str:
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
    from wsd.system.hadoop import HadoopFiles

    return HadoopFiles()


def list_files(path: str, pattern: str, what: str) -> list[File]:
    """The files at a qualified path, in order. The `pattern` is the path as the user gave it."""
    files = sorted(set(file_system(path).list(path)))
    if not files:
        problem = (
            "the folder is empty" if file_system(path).exists(path) else "no such file or folder"
        )
        raise InputError(f"{pattern}: {problem}. Check the path of the {what}.")
    return files


class LocalFiles:
    def list(self, pattern: str) -> Iterator[File]:
        named, roots = _expand(Path(shown(pattern)))
        for root in roots:
            if not os.path.isdir(root):
                yield from _local_file(root, named)
                continue
            for folder, _, names in os.walk(root, onerror=_refuse_unless_gone, followlinks=True):
                for name in names:
                    yield from _local_file(os.path.join(folder, name), named)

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

    def move_in(self, local: str, path: str) -> None:
        os.replace(local, shown(path))


def _expand(pattern: Path) -> tuple[Path, list[str]]:
    """The folder named outright, and the matches. A real name's brackets are no wildcard."""
    real = next(path for path in (pattern, *pattern.parents) if os.path.exists(path))
    if real == pattern:
        return real if real.is_dir() else real.parent, [str(real)]
    rest = str(pattern.relative_to(real))
    found = glob.glob(rest, root_dir=real, recursive=True, include_hidden=True)
    return real, [str(real / one) for one in found]


def _local_file(path: str, named: Path) -> Iterator[File]:
    try:
        status = os.stat(path)
    except OSError as error:
        _refuse_unless_gone(error)
        return
    inside = os.path.relpath(path, named)
    yield File(LOCAL + _resolved(path), status.st_size, status.st_mtime_ns // 10**6, inside)


def _refuse_unless_gone(error: OSError) -> None:
    """Writers rename their files while we list them. A link to nothing is still a mistake."""
    if not isinstance(error, FileNotFoundError) or os.path.islink(error.filename):
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from None
