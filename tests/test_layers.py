"""Imports point one way, and only the command line prints."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "wsd"
LAYERS = """
    cli api report workflow store spark evaluation learning explanation prediction labelling cascade
    portable model_data model encoder listing shards forgetting files readers text rules
    inventory records config sql wording errors
""".split()
# Both are imported only when needed: for a remote path, and for display in a notebook.
UPWARD = {("files", "wsd.spark.hadoop"), ("explanation", "wsd.report.display")}
LOWEST_USER = {"pyspark": "spark", "delta": "spark", "spacy": "text", "torch": "encoder"}


def nodes(layer):
    paths = [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_text()))]


def imported(node):
    if isinstance(node, ast.ImportFrom):
        return [f"wsd.{one.name}" for one in node.names] if node.module == "wsd" else [node.module]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def test_every_module_is_in_a_layer():
    assert {path.stem for path in PACKAGE.glob("[a-z]*")} - {"py"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_nothing_above_it_and_does_not_print(layer):
    for path, node in nodes(layer):
        for module in imported(node):
            package, *inside = module.split(".")
            if package == "wsd" and (layer, module) not in UPWARD:
                assert LAYERS.index(inside[0]) >= LAYERS.index(layer), (path, module)
            if package in LOWEST_USER:
                assert LAYERS.index(layer) <= LAYERS.index(LOWEST_USER[package]), (path, module)
        assert layer == "cli" or not (isinstance(node, ast.Name) and node.id == "print"), path
