import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from planted import CONFIG, documents, write_jsonl


class Site(NamedTuple):
    config: Path
    corpus: Path
    store: Path

    @property
    def label(self):
        return "label", "--corpus", self.corpus, "--store", self.store

    @property
    def bootstrap(self):
        return "bootstrap", "--config", self.config, *self.label[1:]


@pytest.fixture(scope="session")
def _trained(tmp_path_factory):
    from wsd.cli.main import main

    # The quote and the variable would break a predicate that took the path for SQL.
    root = tmp_path_factory.mktemp("site") / "it's ${here} é"
    site = Site(root / "words.yaml", root / "corpus", root / "store")
    for number in range(2):
        write_jsonl(site.corpus / f"monday/part-{number}.jsonl", documents(60, number))
    site.config.write_text(CONFIG)
    assert main([str(argument) for argument in site.bootstrap]) == 0
    return site, shutil.copytree(root, root.parent / "pristine")


@pytest.fixture
def site(_trained, spark):
    """Two shards and a store bootstrapped on them, restored for each test at the same paths."""
    site, pristine = _trained
    shutil.rmtree(site.store.parent)
    shutil.copytree(pristine, site.store.parent)
    spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()
    return site
