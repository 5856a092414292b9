"""Imports point one way, and only the command line prints."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "wsd"
NO_SPARK = ("pyspark", "delta", "wsd.spark", "wsd.store", "wsd.workflow", "wsd.cli")
FORBIDDEN = {
    "rules": (*NO_SPARK, "spacy", "wsd.text", "wsd.learning", "wsd.readers"),
    "text": (*NO_SPARK, "wsd.learning", "wsd.readers"),
    "readers": (*NO_SPARK, "spacy", "wsd.learning"),
    "learning": NO_SPARK,
    "evaluation": NO_SPARK,
    "spark": ("wsd.workflow", "wsd.cli"),
    "store": ("wsd.workflow", "wsd.cli"),
    "workflow": ("wsd.cli",),
}


def nodes(layer):
    return [
        (p, node)
        for p in (PACKAGE / layer).rglob("*.py")
        for node in ast.walk(ast.parse(p.read_text()))
    ]


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_imports_nothing_above_it_and_does_not_print(layer):
    for path, node in nodes(layer):
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for module in [node.module] if isinstance(node, ast.ImportFrom) else modules:
            assert not f"{module}.".startswith(tuple(f"{name}." for name in FORBIDDEN[layer])), path
        assert not (isinstance(node, ast.Name) and node.id == "print"), path
