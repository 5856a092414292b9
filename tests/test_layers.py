"""The package's shape, as docs/architecture.md describes it."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "wsd"
LAYERS = [
    ("cli", "api"),
    ("workflow", "report", "evaluation"),
    ("intake", "store"),
    ("spark",),
    ("learn",),
    ("model", "encoder", "features"),
    ("readers", "text"),
    ("system", "core"),
]
DEPTH = {package: depth for depth, layer in enumerate(LAYERS) for package in layer}
USERS = {
    "pyspark": {"api", "intake", "store", "spark", "system"},
    "py4j": {"spark", "system"},
    "torch": {"encoder"},
}
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text()
    for path in PACKAGE.glob("*/**/*.py")
}
NODES = {module: list(ast.walk(ast.parse(source))) for module, source in SOURCES.items()}


def imports(module):
    for node in NODES[module]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inside = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in SOURCES else node.module for name in inside)


def package_of(module):
    return module.split(".")[1]


def test_every_module_is_in_a_layer():
    assert {path.stem for path in PACKAGE.glob("[a-z]*")} - {"py"} == set(DEPTH)


@pytest.mark.parametrize("package", DEPTH)
def test_a_package_imports_nothing_above_it_and_only_the_command_line_prints(package):
    for module in (module for module in SOURCES if package_of(module) == package):
        for name in imports(module):
            library = name.partition(".")[0]
            assert library != "wsd" or DEPTH[package_of(name)] >= DEPTH[package], (module, name)
            assert package in USERS.get(library, DEPTH), (module, name)
        names = {node.id for node in NODES[module] if isinstance(node, ast.Name)}
        assert package == "cli" or "print" not in names, module


@pytest.mark.parametrize("unit", [str, package_of], ids=["modules", "packages"])
def test_no_import_circle(unit):
    graph = TopologicalSorter()
    for module in SOURCES:
        used = {unit(name) for name in imports(module) if name in SOURCES}
        graph.add(unit(module), *used - {unit(module)})
    assert set(graph.static_order()) == set(map(unit, SOURCES))


def test_a_preset_goes_no_further_than_the_method():
    users = {module for module, source in SOURCES.items() if "preset" in source.lower()}
    elsewhere = {module for module in users if package_of(module) not in ("cli", "api")}
    assert elsewhere == {"wsd.learn.method"}


def test_a_class_name_has_one_meaning():
    classes = (node for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef))
    names = Counter(node.name for node in classes if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []
