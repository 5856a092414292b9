"""Delta's jars for a session that we start ourselves, fetched once and then used offline."""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from wsd.core.errors import InputError
from wsd.core.machine import cache_folder
from wsd.system.installation import installation

logger = logging.getLogger(__name__)

# Each with the first release of Spark that it is for.
_DELTAS = (
    ((4, 3), "delta-spark_{0}.{1}_{scala}:4.5.0"),
    ((4, 1), "delta-spark_{0}.{1}_{scala}:4.4.1"),
    ((4, 0), "delta-spark_{scala}:4.0.1"),
    ((3, 5, 3), "delta-spark_{scala}:3.3.3"),
    ((3, 5), "delta-spark_{scala}:3.2.0"),
)


def delta_package() -> str:
    """The Delta that fits this Spark."""
    spark = installation()
    name = next(name for first, name in _DELTAS if spark.release >= first)
    return "io.delta:" + name.format(*spark.release, scala=spark.scala)


def delta_jars() -> list[str]:
    """Asking Maven on every start would cost seconds, and fail without a network."""
    cache = cache_folder()
    folder = cache / delta_package().replace(":", "_")
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _fetch(Path(scratch), folder)
    return sorted(str(jar) for jar in folder.glob("*.jar"))


def _fetch(scratch: Path, folder: Path) -> None:
    logger.info("Fetching %s from Maven Central; this happens once", delta_package())
    script, kept = scratch / "nothing.py", scratch / "kept"
    script.touch()
    kept.mkdir()
    home = str(installation().home)
    command = [f"{home}/bin/spark-submit", "--master", "local", "--deploy-mode", "client"]
    command += ["--packages", delta_package()]
    result = subprocess.run(
        [*command, "--conf", f"spark.jars.ivy={scratch}", str(script)],
        env=os.environ | {"SPARK_HOME": home, "PYSPARK_PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        reasons = [line for line in result.stderr.splitlines() if "Exception" in line]
        raise InputError(
            f"Could not fetch {delta_package()}: {(reasons or [result.stderr])[0][:300]}\n"
            "Behind a proxy or with a mirror, see docs/operations.md. "
            f"Without a network, copy {folder} from a machine that has run wsd."
        )
    # The other dependencies are older copies of what Spark ships.
    for jar in [*scratch.glob("jars/io.delta_*"), *scratch.glob("jars/io.unitycatalog_*")]:
        jar.rename(kept / jar.name)
    if not folder.exists():  # another run may have been quicker
        kept.rename(folder)
