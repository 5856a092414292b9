"""Check that every dependency has a wheel for each platform and Python that we support.

python tests/wheels.py [PYTHON ...]
"""

import subprocess
import sys
from configparser import ConfigParser
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

PYTHONS = "3.11", "3.12", "3.13", "3.14"
# pip takes wheels for an older macOS by itself, but each older glibc must be named.
_LINUX = ["manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(17, 29))]
PLATFORMS = {
    "Linux x86": [f"{tag}_x86_64" for tag in _LINUX],
    "Linux ARM": [f"{tag}_aarch64" for tag in _LINUX],
    "macOS x86": ["macosx_14_0_x86_64"],
    "macOS ARM": ["macosx_14_0_arm64"],
}


def requirements(python: str) -> list[str]:
    """pip would judge their markers by the Python that it runs on."""
    setup = ConfigParser()
    setup.read(Path(__file__).parent.parent / "setup.cfg")
    return [
        f"{one.name}{one.specifier}"
        for one in map(Requirement, setup["options"]["install_requires"].strip().splitlines())
        if one.name != "pyspark"  # it is published only as source, and needs no compiler
        if not one.marker or one.marker.evaluate({"python_version": python})
    ]


def has_wheels(platform: str, python: str, folder: str) -> bool:
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:"]
    command += ["--dest", folder, "--python-version", python]
    command += [f"--platform={tag}" for tag in PLATFORMS[platform]]
    found = subprocess.run([*command, *requirements(python)]).returncode == 0
    print(f"{platform}, Python {python}: {'ok' if found else 'a wheel is missing'}", flush=True)
    return found


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        pairs = product(PLATFORMS, sys.argv[1:] or PYTHONS)
        results = [has_wheels(platform, python, folder) for platform, python in pairs]
    sys.exit(not all(results))
