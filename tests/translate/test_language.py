"""Dyalog's language, as the runner runs it and as the translated module does."""

import contextvars
from pathlib import Path

import pytest

from aplish import APLError, plain
from aplish.translate import Workspace, to_python

LINES = (Path(__file__).parent / "language.txt").read_text("utf-8").splitlines()
CASES = [[side.strip() for side in line.split("⇒")] for line in LINES if line[:1] not in "⍝"]


def printed(run, capsys):
    try:
        contextvars.copy_context().run(run)
    except (APLError, NameError) as error:
        capsys.readouterr()
        return error.name if isinstance(error, APLError) else "VALUE ERROR"
    return "|".join(line.strip() for line in capsys.readouterr().out.splitlines())


def one_by_one(inputs):
    workspace = Workspace("dyalog")
    for text in inputs:
        workspace.run(text)


@pytest.mark.parametrize(("source", "wanted"), CASES, ids=range(len(CASES)))
def test_the_runner_and_the_module_print_what_dyalog_does(source, wanted, capsys):
    inputs = source.replace("¶", "\n").split("§")
    source = "\n".join(inputs)
    assert printed(lambda: one_by_one(inputs), capsys) == wanted, source
    with plain():
        assert printed(lambda: one_by_one(inputs), capsys) == wanted, source
    assert printed(lambda: Workspace("dyalog").run(source), capsys) == wanted, source
    assert printed(lambda: exec(to_python(source, dialect="dyalog"), {}), capsys) == wanted, source
