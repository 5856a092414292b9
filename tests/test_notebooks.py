"""The notebooks' cells run in this process, so that they share the suite's one JVM."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

FOLDER = Path(__file__).parent.parent / "notebooks"


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.ipynb")))
def test_a_notebook_runs_on_the_sample_and_plots(name, monkeypatch):
    cells = json.loads((FOLDER / name).read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    if any("eker" in source or "yarowsky" in source for source in sources):
        pytest.importorskip("en_core_web_sm")
    drawn = []

    def show():
        plt.gcf().canvas.draw()
        drawn.append(all(axis.has_data() for axis in plt.gcf().axes))
        plt.close()

    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", show)
    monkeypatch.chdir(FOLDER)
    names = {}
    for source in sources:
        exec(compile(source, name, "exec"), names)
    assert drawn and all(drawn)
