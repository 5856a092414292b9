"""Class-data sharing: a JVM starts seconds sooner from an archive of the classes that it will load.

A first JVM lists those classes. If its command succeeds, the archive is built in the background.
A JVM ignores an archive that does not fit it, and none is needed, so nothing here may fail a run.
"""

import os
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from xxhash import xxh3_64_hexdigest

from wsd.core.machine import cache_folder

_KEPT = 3  # archives, of about 200 MB each
_SECONDS_BETWEEN_ATTEMPTS = 7 * 24 * 3600  # some class paths cannot be archived
# The arguments are Java, the list, the archive and the class path.
_BUILD = (
    'nice "$1" -Xshare:dump -XX:SharedClassListFile="$2" -XX:SharedArchiveFile="$3.part" -cp "$4" '
    '&& mv "$3.part" "$3"'
)


class ClassArchive:
    def __init__(self, depends_on: Iterable[Path]) -> None:
        """There is a new archive whenever one of these files or folders changes."""
        stamps = [(str(path), path.stat().st_mtime_ns) for path in depends_on if path.exists()]
        self._archive = (
            cache_folder() / "classes" / f"{xxh3_64_hexdigest(repr(stamps).encode())}.jsa"
        )
        self._list = self._archive.with_suffix(".list")
        self._is_built = self._archive.exists()
        self._loaded = NamedTemporaryFile(suffix=".list")  # noqa: SIM115

    @property
    def java_option(self) -> str:
        if self._is_built:
            return f'"-XX:SharedArchiveFile={self._archive}"'
        return f'"-XX:DumpLoadedClassList={self._loaded.name}"'

    @property
    def is_due(self) -> bool:
        tried = self._list.stat().st_mtime if self._list.exists() else 0
        return not self._is_built and time.time() - tried > _SECONDS_BETWEEN_ATTEMPTS

    def build(self, java: str, class_path: str) -> None:
        with suppress(OSError):
            self._list.parent.mkdir(parents=True, exist_ok=True)
            # The JVM is still writing, so its last line may be cut.
            self._list.write_bytes(Path(self._loaded.name).read_bytes().rpartition(b"\n")[0])
            for old in sorted(self._list.parent.glob("*.list"), key=os.path.getmtime)[:-_KEPT]:
                for file in old.parent.glob(f"{old.stem}.*"):
                    file.unlink()
            arguments = map(str, (java, self._list, self._archive, class_path))
            command = ["sh", "-c", f"({_BUILD}) &", "sh", *arguments]
            quiet = subprocess.DEVNULL
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
