"""Delta's jars for a session that we start ourselves, fetched once and then used offline."""

import logging
import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from wsd.core.errors import InputError
from wsd.core.machine import package_folder

logger = logging.getLogger(__name__)


def delta_package() -> str:
    spark_minor = ".".join(version("pyspark").split(".")[:2])
    return f"io.delta:delta-spark_{spark_minor}_2.13:{version('delta-spark')}"


def delta_jars() -> list[str]:
    """Asking Maven on every start would cost seconds, and fail without a network."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spark-wsd")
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
    home = os.environ.get("SPARK_HOME") or str(package_folder("pyspark"))
    command = [f"{home}/bin/spark-submit", "--master", "local", "--packages", delta_package()]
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
            f"Without a network, copy {folder} from a machine that has run wsd."
        )
    # The other dependencies are older copies of what Spark ships.
    for jar in [*scratch.glob("jars/io.delta_*"), *scratch.glob("jars/io.unitycatalog_*")]:
        jar.rename(kept / jar.name)
    if not folder.exists():  # another run may have been quicker
        kept.rename(folder)
