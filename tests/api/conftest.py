import pytest
from planted import documents

from wsd import bootstrap


@pytest.fixture(scope="session")
def seeds():
    return {"crane": {"bird": ["heron"], "machine": ["lift"]}}


@pytest.fixture(scope="session")
def texts():
    return [row["text"] for row in documents(120)]


@pytest.fixture(scope="session")
def model(texts, seeds):
    return bootstrap(texts, seeds=seeds)
