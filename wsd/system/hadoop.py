"""Hadoop's file systems, with the session's settings. The only module that calls into the JVM."""

import re
from collections.abc import Iterator
from typing import Any

from py4j.protocol import Py4JJavaError

from wsd.core.errors import InputError
from wsd.core.records import File
from wsd.system.session import classic_session


def escape_glob(path: str) -> str:
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


def has_class(name: str) -> bool:
    jvm: Any = classic_session()._jvm
    try:
        jvm.java.lang.Thread.currentThread().getContextClassLoader().loadClass(name)
    except Py4JJavaError:
        return False
    return True


class HadoopFiles:
    def __init__(self) -> None:
        session: Any = classic_session()
        self._path = session._jvm.org.apache.hadoop.fs.Path
        self._streams = session._jvm.org.apache.commons.io.IOUtils  # Java 8 has no readAllBytes
        self._settings = session._jsparkSession.sessionState().newHadoopConf()

    def _open(self, path: str) -> tuple[Any, Any]:
        hadoop_path = self._path(path)
        try:
            return hadoop_path.getFileSystem(self._settings), hadoop_path
        except Py4JJavaError as error:
            raise InputError(
                f"{path}: {error.java_exception.getMessage()}. Give Spark this file system's "
                "connector, such as org.apache.hadoop:hadoop-aws for s3a."
            ) from None

    def qualify(self, path: str) -> str:
        system, hadoop_path = self._open(path)
        return system.makeQualified(hadoop_path).toString()

    def list(self, pattern: str) -> Iterator[File]:
        pattern = self.qualify(pattern)
        system, path = self._open(pattern)
        exact = system.exists(path)
        roots = [system.getFileStatus(path)] if exact else system.globStatus(path)
        named = f"{pattern.rstrip('/')}/" if exact else re.split(r"[^/]*[*?\[{]", pattern)[0]
        for root in roots or []:
            files = system.listFiles(root.getPath(), True)
            while files.hasNext():
                status = files.next()
                name = status.getPath().toString()
                inside = name[len(named) :] or name.rpartition("/")[2]
                yield File(name, status.getLen(), status.getModificationTime(), inside)

    def exists(self, path: str) -> bool:
        system, hadoop_path = self._open(path)
        return system.exists(hadoop_path)

    def read(self, path: str) -> bytes:
        system, hadoop_path = self._open(path)
        stream = system.open(hadoop_path)
        try:
            return bytes(self._streams.toByteArray(stream))
        finally:
            stream.close()

    def read_part(self, path: str, start: int, length: int) -> bytes:
        system, hadoop_path = self._open(path)
        stream = system.open(hadoop_path)
        try:
            stream.seek(start)
            left = system.getFileStatus(hadoop_path).getLen() - start
            return bytes(self._streams.toByteArray(stream, max(min(length, left), 0)))
        finally:
            stream.close()

    def write(self, path: str, content: bytes) -> None:
        system, hadoop_path = self._open(path)
        stream = system.create(hadoop_path, True)
        try:
            stream.write(content)
        finally:
            stream.close()

    def delete(self, path: str) -> None:
        system, hadoop_path = self._open(path)
        system.delete(hadoop_path, False)

    def move_in(self, local: str, path: str) -> None:
        system, hadoop_path = self._open(path)
        system.copyFromLocalFile(True, True, self._path(f"file://{local}"), hadoop_path)
