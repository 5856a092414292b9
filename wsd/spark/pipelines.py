"""A spaCy pipeline in a folder, which the workers load from their own machine's disk."""

import os
from collections.abc import Iterable

from wsd.system.executors import failing_host, not_shared, on_cluster
from wsd.text.analysis import Analysis, pipeline_version


def require_pipelines(analyses: Iterable[Analysis]) -> None:
    """Another pipeline at the same path would parse differently, and nothing would show it."""
    folders = {one.tagger for one in analyses if one.tagger and os.path.isabs(one.tagger)}
    if folders and on_cluster():
        for folder in sorted(folders):
            _require(folder)


def _require(folder: str) -> None:
    version = pipeline_version(folder)
    if host := failing_host(lambda: pipeline_version(folder) == version):
        remedy = "Copy it to that path on every machine, or install it as a package."
        raise not_shared(folder, "spaCy pipeline", host, remedy)
