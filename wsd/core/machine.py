"""What this process is, and where its packages are."""

import os
from importlib.util import find_spec
from pathlib import Path


def under_spark_submit() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spark-wsd")


def package_folder(name: str) -> Path:
    """Where a package is installed, found without the cost of importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent
