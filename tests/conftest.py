import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest

os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def spark():
    """The product's own session, started by the first test that needs one."""
    from wsd.system.session import spark_session

    return spark_session()


@pytest.fixture
def wsd(capsys):
    """Run the command in this process, and check its exit status."""
    from wsd.cli.main import main

    def run(*arguments, status=0):
        capsys.readouterr()
        result = Result(main([str(argument) for argument in arguments]), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return run


@pytest.fixture(scope="session")
def sample_store(tmp_path_factory):
    """The demo's store. Copy it before changing it."""
    from wsd.cli.main import main

    store = tmp_path_factory.mktemp("sample") / "store"
    inputs = ["--config", ROOT / "conf/demo.yaml", "--corpus", ROOT / "sample/corpus"]
    arguments = ["bootstrap", *inputs, "--carry", "date", "genre", "--store", store]
    assert main([str(argument) for argument in arguments]) == 0
    return store
