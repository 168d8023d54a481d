"""The source is laid out as the design page and each folder's introduction say."""

import ast
import graphlib
import re

import pytest

from .support import ROOT

FILES = [path for top in ("aplish", "algorithms") for path in sorted((ROOT / top).rglob("*.py"))]
FOLDERS = sorted({path.parent.relative_to(ROOT).as_posix() for path in FILES})

# In each package, a part imports from none that comes later.
LAYERS = {
    "aplish": "core more fast translate teach cli",
    "aplish.translate": "record read dialects parse ir lower choosing program review emit port run "
    "trials numpy",
}
# Modules that are one recursion, and so import each other. Their introductions say why.
RECURSIONS = {
    "aplish.core": "arrays declare scalars functions",
    "aplish.translate.ir": "steps flow",
    "aplish.translate.lower": "lowering assignments tacit braces dfns item_loops",
}


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {name_of(path): path for path in FILES}


def imported_by(path):
    """The project's modules that a file imports from, inside its functions too."""
    package = path.parent.relative_to(ROOT).parts
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else ()
            source = ".".join(filter(None, [*start, node.module]))
            for alias in node.names:
                inner = f"{source}.{alias.name}"
                if source in MODULES:
                    yield inner if inner in MODULES else source


IMPORTS = {name: set(imported_by(path)) for name, path in MODULES.items()}
IMPORTS["aplish"].remove("aplish.teach.notebook")  # IPython insists that its hook is in `aplish`


def test_the_toolkit_knows_nothing_of_the_six():
    used = {name for m in MODULES if m.startswith("aplish") for name in IMPORTS[m]}
    assert not [name for name in used if name.startswith("algorithms")]


@pytest.mark.parametrize("package", LAYERS)
def test_no_part_imports_a_later_one(package):
    parts = [f"{package}.{part}." for part in LAYERS[package].split()]
    layer = {m: i for m in MODULES for i, part in enumerate(parts) if f"{m}.".startswith(part)}
    assert set(layer.values()) == set(range(len(parts)))
    assert not [(m, n) for m in layer for n in IMPORTS[m] if layer.get(n, 0) > layer[m]]


def test_the_only_circles_of_imports_are_the_recursions():
    merged = {
        f"{package}.{name}": f"the recursion in {package}"
        for package, names in RECURSIONS.items()
        for name in names.split()
    }
    graph = graphlib.TopologicalSorter()
    for module, others in IMPORTS.items():
        node = merged.get(module, module)
        graph.add(node, *{merged.get(other, other) for other in others} - {node})
    graph.prepare()  # raises CycleError, which names the modules in the circle


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_is_short_and_its_introduction_names_all_that_is_in_it(folder):
    modules = list((ROOT / folder).glob("*.py"))
    assert len(modules) <= 20
    inner = [path.parent for path in (ROOT / folder).glob("*/__init__.py")]
    names = {path.stem for path in modules + inner} - {"__init__", "__main__"}
    introduction = ast.get_docstring(ast.parse((ROOT / folder / "__init__.py").read_bytes()))
    rows = re.findall(r"(?m)^ *(\w[\w./, ]*?)  +\S", introduction)  # a name, and then its job
    assert names <= set(re.findall(r"\w+", " ".join(rows)))
