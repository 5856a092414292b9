"""Every command and Python example of the README and the docs runs as written, page by page."""

import csv
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from planted import read_sheet, write_sheet

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^( *)```(sh|python|yaml)\n(.*?)^\1```")
# These set up the machine, or need a cluster, which tests/cluster starts for them.
NOT_RUN = re.compile(r"^(make|pip) |spark://|--master yarn", re.MULTILINE)


def blocks(page):
    found = BLOCK.findall(page.read_text())
    return [(kind, re.sub(rf"(?m)^{indent}", "", code)) for indent, kind, code in found]


def confirm_labels(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        answers = [(row["target"], row["predicted"], row["key"]) for row in csv.DictReader(file)]
    with sheet.open("w", newline="") as file:
        csv.writer(file).writerows([("target", "sense", "key"), *answers])


@pytest.mark.manual
@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_a_page_runs_as_written(page, sample_store, tmp_path):
    if "--encoder sentence" in page.read_text() and not find_spec("torch"):
        pytest.skip("needs the encoder extra")
    for name in ("conf", "jobs", "sample"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copytree(sample_store, tmp_path / "build/demo")
    activated = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=activated, capture_output=True, text=True, input="1\n"
        )
        assert done.returncode == 0, (command, done.stderr[-3000:])

    for kind, code in blocks(page):
        if kind == "yaml":
            (tmp_path / "words.yaml").write_text(code)
        elif kind == "sh" and not NOT_RUN.search(code):
            run("bash", "-ec", code)
            if "wsd review" in code:
                confirm_labels(tmp_path / "review.csv")
            if "--output audit.csv" in code:
                rows = read_sheet(tmp_path / "audit.csv")
                write_sheet(tmp_path / "audit.csv", [row | {"sense": "other"} for row in rows])
    run(sys.executable, "-c", "\n".join(code for kind, code in blocks(page) if kind == "python"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []
