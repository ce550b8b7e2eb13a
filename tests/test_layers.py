"""The rules of docs/architecture.md that import-linter can't see."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ["base", "kernels", "analysis", "engine", "transforms", "graph", "bindings"]
CYTHON = sorted(ROOT.glob("csrc/**/*.p[xy][dix]"))
CORE = [path for path in CYTHON if path.parent.name != "python"]
STANDARD = {"_asdict", "_exit", "_fields", "_replace"}  # public in Python's own library


def module_of(path):
    return ".".join(path.relative_to(ROOT / "csrc").with_suffix("").parts)


def runs_at_import(code):
    """The top-level lines that only a module's init function would run, which the core lacks."""
    code = re.sub(r'""".*?"""|#[^\n]*', "", code, flags=re.DOTALL)
    lines = [line for line in code.splitlines() if line[:1].strip() not in ("", ")")]
    declaration = r"from \S+ cimport |cimport |ctypedef |cdef const |cdef (?!class)[^=]*$"
    return [line for line in lines if not re.match(declaration, line)]


def test_nothing_in_the_core_waits_for_an_import():
    assert {path: lines for path in CORE if (lines := runs_at_import(path.read_text()))} == {}


@pytest.mark.parametrize(
    "line", ["cdef float X = 0.5", "X = 1", "import numpy", "def f():", "cdef class A:", "fill()"]
)
def test_that_check_refuses(line):
    assert runs_at_import(f"cdef const int A = 1\n{line}\n") == [line]


def test_native_code_calls_nothing_above_it():
    imports = {}
    for path in CYTHON:
        code, level = path.read_text(), FOLDERS.index(module_of(path).partition(".")[0])
        assert not re.search(r"^\s*(from|import) pyvt", code, re.MULTILINE), path
        names = re.findall(r"^from (\S+) cimport", code, re.MULTILINE)
        ours = {name for name in names if name.partition(".")[0] in FOLDERS}
        assert all(FOLDERS.index(name.partition(".")[0]) <= level for name in ours), path
        imports.setdefault(module_of(path), set()).update(ours)
    assert len(list(TopologicalSorter(imports).static_order())) >= len(imports)


def test_no_modules_import_each_other_however_lazily():
    graph = grimp.build_graph("pyvt", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def private_uses(tree):
    """The module that each imported private name lies in, and each private attribute's name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                yield from (("in", parts[:i]) for i, part in enumerate(parts) if is_private(part))
        elif isinstance(node, ast.Attribute) and is_private(node.attr):
            yield "attribute", node.attr


def test_a_private_name_stays_in_its_package():
    stub = (ROOT / "pyvt/_native/core.pyi").read_text()
    for path in ROOT.glob("pyvt/**/*.py"):
        package = list(path.relative_to(ROOT).parent.parts)
        code = stub + "".join(sibling.read_text() for sibling in path.parent.glob("*.py"))
        for kind, what in private_uses(ast.parse(path.read_text())):
            if kind == "attribute":
                defined = rf"(def {what}\(|\b{what}\b[\w., ]*(:| = ))"
                assert what in STANDARD or re.search(defined, code), path
            elif what[:1] == ["pyvt"]:
                assert package[: len(what)] == what, path
