"""The core is tiny, stands alone, and is all that the six need."""

import ast
import doctest
import sys
from pathlib import Path

import numpy as np
import pytest

import algorithms
import aplish

PACKAGE = Path(aplish.__file__).parent
CORE = sorted((PACKAGE / "core").glob("*.py"))


def test_it_imports_nothing_else_of_the_package():
    for file in CORE:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level <= 1 and "aplish" not in (node.module or ""), file
            if isinstance(node, ast.Import):
                assert not any("aplish" in alias.name for alias in node.names), file


@pytest.mark.parametrize("name", ["take", "drop", "outer", "index_of", "reduce", "each"])
def test_the_example_in_its_docstring(name):
    test = doctest.DocTestParser().get_doctest(
        getattr(aplish, name).__doc__, dict(vars(aplish)), name, None, None
    )
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


def test_without_accelerators_the_six_enter_nothing_else():
    s = np.array([[0, 0], [0, 1.5], [9, 9], [9, 8], [1, 0]])
    entered = set()
    with aplish.plain():
        sys.setprofile(lambda frame, *event: entered.add(frame.f_code.co_filename))
        try:
            algorithms.CKO(2, s)
            algorithms.Class(algorithms.Kmean(2, s), s)
            algorithms.Kmean(2, s, [1, 3])
            centres = algorithms.Forel(3, s)
            algorithms.fclass(3, (s, centres))
            algorithms.FClassV(3, (s, centres))
        finally:
            sys.setprofile(None)
    folders = {Path(file).parent for file in entered if PACKAGE in Path(file).parents}
    assert folders == {PACKAGE / "core"}
