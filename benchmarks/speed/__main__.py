"""Every speed figure: python -m benchmarks.speed DATA [SECTION...]"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

SECTIONS = (
    "release commands warm parsed connect stores formats strings iterations scale cores encoder"
).split()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    for section in arguments.sections or SECTIONS:
        print(f"\n{section}\n| Work | Time | Peak memory | Ratios |", flush=True)
        # A process each, so that no section inherits another's JVM, caches or memory.
        code = f"from benchmarks.speed.{section} import *; import sys; run(Path(sys.argv[1]))"
        subprocess.run([sys.executable, "-c", code, arguments.data.resolve()], check=True)
