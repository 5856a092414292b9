"""Which Spark a session that we start runs on, and what its site has set. It imports no pyspark."""

import os
import re
import sys
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from wsd.core.errors import InputError
from wsd.core.machine import package_folder

_OLDEST, _NEWEST = (3, 5), (4, 3)
_CORE_JAR = re.compile(r"spark-core_(\d+\.\d+)-(.+)\.jar")
_JAVA_VARIABLES = (
    "SPARK_SUBMIT_OPTS PYSPARK_SUBMIT_ARGS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS"
)


def release_of(version: str) -> tuple[int, ...]:
    """Vendors add to the number, as in 3.5.5-amzn-1."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


class Installation(NamedTuple):
    home: Path
    version: str
    scala: str

    @classmethod
    def at(cls, home: Path) -> "Installation":
        for jar in home.glob("jars/spark-core_*.jar"):
            if named := _CORE_JAR.fullmatch(jar.name):
                return cls(home, named[2], named[1])
        raise InputError(
            f"{home} holds no Spark: it has no jars/spark-core_*.jar. Set SPARK_HOME to the folder "
            "of a Spark installation, or unset it to use the one that comes with pyspark."
        )

    @property
    def release(self) -> tuple[int, ...]:
        return release_of(self.version)

    @property
    def conf(self) -> Path:
        return Path(os.environ.get("SPARK_CONF_DIR") or self.home / "conf")

    def settings(self) -> dict[str, str]:
        """Those of spark-defaults.conf. Some must be known before the JVM that reads it starts."""
        text = re.sub(r"\\\n\s*", "", self._text_of("spark-defaults.conf"))
        return dict(re.findall(r"(?m)^\s*(spark\.[^\s=:]+)[ \t=:]+(.*\S)", text))

    def java_options(self) -> str:
        """All the text from which the driver's JVM may get an option."""
        settings = (value for key, value in self.settings().items() if ".driver." in key)
        variables = (os.environ.get(name, "") for name in _JAVA_VARIABLES.split())
        return " ".join([*settings, *variables, *map(self._text_of, ("spark-env.sh", "java-opts"))])

    def has_delta(self) -> bool:
        """Whether the site gives every session its own Delta."""
        given = [*self.settings().values(), os.environ.get("PYSPARK_SUBMIT_ARGS", "")]
        return any(self.home.glob("jars/*delta-spark*.jar")) or "delta-spark" in " ".join(given)

    def require_runtimes(self, java: Path) -> None:
        """Older releases fail on newer runtimes, with errors that do not say so."""
        about = java.parent.parent / "release"
        found = about.is_file() and re.search(r'JAVA_VERSION="(\d+)', about.read_text("latin-1"))
        if found and int(found[1]) >= 24 and self.release < (4, 2):
            raise InputError(
                f"Spark {self.version} does not run on Java {found[1]}. Set JAVA_HOME to a "
                "Java 17, or use Spark 4.2 or later."
            )
        if sys.version_info >= (3, 14) and self.release < (4,):
            raise InputError(
                f"Spark {self.version} does not run with Python 3.14 or later. Install spark-wsd "
                "with Python 3.11, or use Spark 4."
            )

    def _text_of(self, name: str) -> str:
        file = self.conf / name
        return re.sub(r"(?m)^\s*#.*", "", file.read_text("latin-1")) if file.is_file() else ""


def installation() -> Installation:
    """The one in SPARK_HOME, as for pyspark itself, or else the one that pip has installed."""
    found = Installation.at(Path(os.environ.get("SPARK_HOME") or package_folder("pyspark")))
    if not _OLDEST <= found.release[:2] <= _NEWEST:
        raise InputError(
            f"{found.home} has Spark {found.version}, and spark-wsd runs on 3.5 to 4.3. Set "
            "SPARK_HOME to one of those, or unset it to use the one that comes with pyspark."
        )
    return found


def use_pyspark_of_spark_home() -> None:
    """A JVM understands only the pyspark of its own release, as spark-submit gives it."""
    if os.environ.get("SPARK_HOME") and "pyspark" not in sys.modules:
        spark, own = installation(), find_spec("pyspark") and package_folder("pyspark")
        if not (own and any(own.glob(f"jars/spark-core_*-{spark.version}.jar"))):
            sys.path[:0] = map(str, spark.home.glob("python/lib/*.zip"))


def hide_warning_of_pandas() -> None:
    """It is about pyspark's own conversions to pandas. Our rows travel as Arrow."""
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
