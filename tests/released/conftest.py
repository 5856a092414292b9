import json
import tarfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def released(tmp_path):
    """A folder with all that the first release wrote."""
    with tarfile.open(HERE / "format_1.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.2 has none
        archive.extractall(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def expected():
    return json.loads((HERE / "format_1.json").read_text())
