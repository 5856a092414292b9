"""What a file's name says about it."""

from pathlib import PurePosixPath

_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".zst", ".deflate")

TABLE_FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".parquet": "parquet",
    ".pq": "parquet",
}


def is_never_empty(name: str) -> bool:
    """Whether a whole file of this name has some bytes, even if it holds no record."""
    return is_compressed(name) or name.lower().endswith(".parquet")


def is_compressed(name: str) -> bool:
    return name.lower().endswith(_COMPRESSION_SUFFIXES)


def plain_path(name: str) -> PurePosixPath:
    """The name in lower case, without its compression suffix."""
    path = PurePosixPath(name.lower())
    return path.parent / path.stem if path.suffix in _COMPRESSION_SUFFIXES else path
