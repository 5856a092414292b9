"""Every speed figure: python -m benchmarks.speed DATA [SECTION...]"""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

if __name__ == "__main__":
    from benchmarks.commands import commands, cores, scale
    from benchmarks.extraction import iterations, warm
    from benchmarks.formats import formats

    # Whole processes come first, before this one has a JVM of its own.
    sections = {one.__name__: one for one in (commands, scale, cores, warm, iterations, formats)}
    for name in sys.argv[2:] or sections:
        print(f"\n{name}\n| Work | Time | Memory | Ratio |")
        sections[name](Path(sys.argv[1]).resolve())
