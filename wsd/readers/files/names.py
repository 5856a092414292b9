"""What a file's name says about it."""

from pathlib import PurePosixPath

_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".deflate", ".zip")

TABLE_FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
}


def is_never_empty(name: str) -> bool:
    """Whether a whole file of this name has some bytes, even if it holds no record."""
    return is_compressed(name) or name.lower().endswith((".parquet", ".pq", ".xlsx", ".tar"))


def is_compressed(name: str) -> bool:
    return name.lower().endswith((*_COMPRESSION_SUFFIXES, ".tgz"))


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip") or plain_path(name).suffix == ".tar"


def plain_path(name: str) -> PurePosixPath:
    """The name in lower case, without its compression suffix."""
    path = PurePosixPath(name.lower())
    if path.suffix == ".tgz":
        return path.with_suffix(".tar")
    return path.parent / path.stem if path.suffix in _COMPRESSION_SUFFIXES else path
