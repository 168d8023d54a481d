"""The passes import in one order, and each introduction names what is in its folder."""

import ast
from pathlib import Path

import pytest

import aplish.translate

ROOT = Path(aplish.translate.__file__).parent
FOLDERS = ["read", "dialects", "parse", "ir", "lower"]
PASSES = [*FOLDERS, "choosing", "program"]


def contents(folder):
    paths = [*folder.glob("*.py"), *(path.parent for path in folder.glob("*/__init__.py"))]
    return {path.stem for path in paths} - {"__init__"}


def imported_by(path):
    """The folders and loose files of `translate` that a module imports from."""
    level = len(path.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.level == level:
            yield (node.module or node.names[0].name).partition(".")[0]


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_imports_only_earlier_ones(name):
    paths = list((ROOT / name).glob("*.py")) or [ROOT / f"{name}.py"]
    imported = {other for path in paths for other in imported_by(path)}
    assert imported <= set(PASSES[: PASSES.index(name)])


@pytest.mark.parametrize("folder", [".", *FOLDERS])
def test_an_introduction_lists_its_folder(folder):
    text = ast.get_docstring(ast.parse((ROOT / folder / "__init__.py").read_bytes()))
    first_words = {line.split()[0] for line in text.splitlines() if line}
    listed = {word.removesuffix("/").removesuffix(".py") for word in first_words}
    assert contents(ROOT / folder) <= listed
