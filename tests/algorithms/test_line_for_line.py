"""The transcriptions can drift neither from the listing nor from the translator."""

import ast
import inspect
import re

import pytest

import algorithms
from algorithms.study.listings import function_lines, listing
from aplish.translate import to_python
from tests.support import ROOT

TRANSLATED = {f.name: f for f in ast.parse(to_python(listing())).body if hasattr(f, "name")}


def source_of(name):
    return inspect.getsource(inspect.unwrap(getattr(algorithms, name)))


@pytest.mark.parametrize("name", algorithms.__all__)
def test_the_statements_are_the_translators(name):
    ours, theirs = ast.parse(source_of(name)).body[0], TRANSLATED[name]
    assert [a.arg for a in ours.args.args] == [a.arg for a in theirs.args.args]
    # The port leaves out one thing: Kmean's `global R`, which changes no result.
    statements = [s for s in theirs.body if not isinstance(s, ast.Global)]
    assert list(map(ast.unparse, ours.body[1:])) == list(map(ast.unparse, statements))


@pytest.mark.parametrize("name", algorithms.__all__)
def test_each_line_of_the_listing_stands_beside_its_own_statement(name):
    pairs = re.findall(r"(?m)^ *(\S.*?) +# (\[\d\] .*)$", source_of(name))
    assert [apl for _, apl in pairs] == function_lines(name)
    translated = re.findall(r"(?m)^ *(\S.*?) +# (\[\d\] .*)$", to_python(listing()))
    assert set(pairs[1:]) <= set(translated)


def test_each_repair_is_marked_above_its_line():
    pairs = zip(listing("as-printed").splitlines(), listing().splitlines(), strict=True)
    repaired = [good for bad, good in pairs if bad != good]
    source = source_of("fclass") + source_of("FClassV")
    assert re.findall(r"# Repaired: .*\n.*# \[\d\] (.*)", source) == repaired
    assert len(repaired) == 3


def imports_of(file):
    nodes = list(ast.walk(ast.parse((ROOT / "algorithms" / file).read_text("utf-8"))))
    modules = {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    return modules | {n.module or n.names[0].name for n in nodes if isinstance(n, ast.ImportFrom)}


def test_the_port_and_the_twins_are_independent():
    for file in ("cko.py", "kmean.py", "forel.py"):
        assert imports_of(file) == {"aplish", "guards"}
    numpy = {"numpy", "numpy.typing"}
    assert imports_of("twin_checks.py") == numpy
    assert imports_of("idiomatic.py") == {*numpy, "twin_checks"}
    others = {"itertools", "collections.abc", "twin_checks", "idiomatic"}
    assert imports_of("tuned.py") == numpy | others
