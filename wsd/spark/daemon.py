"""Starts the Python workers of a local session, with our libraries imported before they fork."""

import gc
import sys
from importlib import import_module

from wsd.system.installation import hide_warning_of_pandas, use_pyspark_of_spark_home

_collect = gc.collect


def _collect_recent(generation: int = 1) -> int:
    """A worker collects after each task, and would walk through all of its word lists each time."""
    return _collect(generation)


if __name__ == "__main__":
    # Spark puts its archives first on the path, and a worker rereads their directories before
    # every task. The pyspark that pip has installed is already compiled, if it is the same one.
    sys.path[:] = [entry for entry in sys.path if not entry.endswith((".zip", ".jar"))]
    use_pyspark_of_spark_home()
    sys.path_importer_cache.clear()
    hide_warning_of_pandas()

    from pyspark import daemon

    if sys.platform == "linux":  # elsewhere, system libraries do not survive a fork
        for module in ("pyspark.worker", "pandas", "spacy", "wsd.model.labelling"):
            import_module(module)
        gc.freeze()  # or each worker's collector would walk, and so copy, all that was imported
    gc.set_threshold(50_000)  # a task makes millions of tuples, and hardly any cycles
    gc.collect = _collect_recent
    daemon.manager()
