"""Every example in the manual runs, and gives what is printed."""

import doctest
import importlib
import re
import shlex
import shutil
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell

from .support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, apl, cluster, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(Path.cwd()))
    monkeypatch.setattr("aplish.teach.marking.exercise.EXAMPLES", 60)  # no page prints this count
    monkeypatch.syspath_prepend(Path.cwd())  # a page may import a module that it has written
    Path("algorithms").mkdir()
    shutil.copy(ROOT / "algorithms" / "repaired.apl", "algorithms")
    names = {}
    for kind, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8")):
        if file := re.match(r"[#⍝] ([\w/⎕]+\.\w+)\n", text):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(text[file.end() :], "utf-8")
        elif kind == "pycon":
            importlib.invalidate_caches()
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        elif kind == "console":
            for line, wanted in re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$|\Z)", text):
                run_line(line, wanted, {"aplish": apl, "apl-cluster": cluster})
        elif kind == "ipython":
            assert InteractiveShell.instance().run_cell(text).success
        elif kind == "python":
            assert text.split("  # ")[0] in (ROOT / "algorithms" / "kmean.py").read_text("utf-8")
        else:
            assert kind == "sh"  # installs, which .ci/run does too


def run_line(line, wanted, commands):
    """A page shows a command's standard output or, if there is none, its standard error."""
    line, _, file = line.partition(" > ")
    name, *words = shlex.split(line)
    result = commands[name](*words)
    if file:
        Path(file).write_text(result.out, "utf-8")
    else:
        printed = result.out or result.err
        assert doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS), result


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[[^]]*\]\((docs/\w+\.md)\)", PAGES[0].read_text("utf-8"))
    assert sorted(ROOT / name for name in listed) == PAGES[1:]
