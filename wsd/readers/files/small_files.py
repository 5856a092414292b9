"""Inputs that the driver reads whole, such as a configuration or examples."""

from io import BytesIO

from wsd.core.errors import InputError
from wsd.readers.files.compression import decompress
from wsd.system.files import file_system, list_files, locate, shown


def read_files(pattern: str, what: str) -> list[tuple[str, bytes]]:
    """The name and the decompressed content of each file."""
    files = list_files(locate(pattern), pattern, what)
    return [(shown(file.path), _decompressed(file.path)) for file in files]


def read_file(path: str, what: str) -> bytes:
    file, *others = list_files(locate(path), path, what)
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
