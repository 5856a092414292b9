import json
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def released(tmp_path):
    """A folder with all that the first release wrote."""
    with tarfile.open(HERE / "format_1.tar.xz") as archive:
        archive.extractall(tmp_path)  # our own archive; Python 3.11.2 has no `filter`
    return tmp_path


@pytest.fixture(scope="session")
def expected():
    return json.loads((HERE / "format_1.json").read_text())
