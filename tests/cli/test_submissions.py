"""A class's work as it arrives: folders, archives, notebooks, and files that are none of those."""

import io
import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from aplish.teach.marking import listing_exercise
from tests.support import APLISH, ROOT

RIGHT, WRONG = "def f(x):\n    return x + 1\n", "def f(x):\n    return x\n"
EXPORTED = f"""#!/usr/bin/env python
# In[1]:
get_ipython().run_line_magic('matplotlib', 'inline')
get_ipython().system('touch made')
# In[2]:
get_ipython().run_cell_magic('time', '', {RIGHT!r})
# In[3]:
display(f(open('missing.csv')))
"""


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": WRONG}, *code]})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture
def marks(apl, monkeypatch):
    """The verdicts by file, the names of the other files, and the exit status."""
    monkeypatch.setattr(
        listing_exercise, "EFFORT", listing_exercise.EFFORT._replace(numbers=9, inputs=9)
    )

    def marks(*given):
        write({"f.apl": "f←{⍵+1}"})
        result = apl("check", "f.apl", "f 1", *given, "--json")
        found = json.loads(result.out)
        others = [line.split(": ")[1] for line in found["remarks"] if line.startswith("Not marked")]
        return {f["file"]: f["verdict"] for f in found["files"]}, others, result.status

    return marks


CLASS = {
    "ann.PY": RIGHT,
    "bo/src/hw.py": "from util import one\ndef f(x): return x + one",
    "bo/src/util.py": "one = 1",
    "bo/report.pdf": "%PDF",
    "bo/.ipynb_checkpoints/hw.py": WRONG,
    "cy.ipynb": notebook("%matplotlib inline\n!touch made", WRONG, f"%%time\n{RIGHT}", "1/0"),
    "di.zip": zipped({"di/hw.py": WRONG, "__MACOSX/di/._hw.py": "\0"}),
    "ed.py": EXPORTED,
    "flo.docx": "PK",
    "gus.zip": "not a zip",
    "hal/notes.txt": "",
    "ivy/hw.py": "def g(x): pass",
}
VERDICTS = {
    "ann.PY": "right",
    "bo/src/hw.py": "right",
    "cy.ipynb": "right",
    "di.zip/di/hw.py": "wrong",
    "ed.py": "right",
    "flo.docx": "unmarked",
    "gus.zip": "unmarked",
    "hal/notes.txt": "unmarked",
    "ivy/hw.py": "crashes",
}
OTHERS = {"bo/src/util.py", "bo/report.pdf", "bo/.ipynb_checkpoints", "di.zip/__MACOSX"}


@pytest.mark.parametrize("root", ["class", "class.zip/week 1"])
def test_every_file_is_marked_or_named(root, marks):
    write({f"class/{name}": text for name, text in CLASS.items()})
    write({"class.zip": zipped({f"week 1/{name}": text for name, text in CLASS.items()})})
    before = {*Path().rglob("*"), Path("f.apl")}
    verdicts, others, status = marks(root.split("/")[0])
    assert verdicts == {str(Path(root, name)): verdict for name, verdict in VERDICTS.items()}
    assert set(others) == {str(Path(root, name)) for name in OTHERS}
    assert status == 1
    assert set(Path().rglob("*")) == before


def test_a_student_with_no_mark_fails_the_run_and_a_stray_file_does_not(marks):
    write({"ann.py": RIGHT, "bo/hw.py": RIGHT, "bo/a.txt": "", ".DS_Store": ""})
    assert marks(".")[2] == 0
    Path("cy").mkdir()
    assert marks(".")[::2] == ({"./ann.py": "right", "./bo/hw.py": "right", "./cy": "unmarked"}, 1)


@pytest.mark.parametrize("other", ["late.py", "b"])
def test_a_class_beside_other_work_loses_no_student(other, marks):
    write({"a/ann.py": RIGHT, "a/al.py": RIGHT, "a/bo.py": "def F(x): pass", "a/di.pdf": ""})
    write({"late.py": RIGHT, "b/hw.py": RIGHT, "b/plots.py": "if 1:\n    f = 2"})
    verdicts, _, status = marks("a", other)
    assert sorted(verdicts.values()) == ["crashes", "right", "right", "right", "unmarked"]
    assert status == 1


def test_cells_share_their_future_and_a_mark_within_a_function_starts_none(marks):
    text = (
        "from __future__ import annotations\n# %%\ndef f(x: Int):\n    x += 1\n# %%\n    return x"
    )
    write({"a.py": text})
    assert marks("a.py")[0] == {"a.py": "right"}


def test_an_archive_stays_in_its_temporary_folder_and_within_its_size(marks, monkeypatch, tmp_path):
    monkeypatch.setattr("aplish.cli.submissions.MAX_BYTES", 1000)
    outside = tmp_path / "outside.py"
    write({"a.zip": zipped({"../../up.py": RIGHT, str(outside): "x = 1"})})
    write({"b.zip": zipped({"hw.py": RIGHT + "#" * 1000})})
    write({"c/hw.py": RIGHT})
    assert marks("a.zip", "b.zip", "c")[0] == {
        "c/hw.py": "right",
        "a.zip/up.py": "right",
        "b.zip": "unmarked",
    }
    assert not outside.exists()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.ipynb", notebook("1/0", "def f(x:\n  pass"), "SyntaxError"),
        ("a.ipynb", notebook("x = 1"), "defines no function f"),
        ("a.ipynb", "{", "JSONDecodeError"),
        ("a.py", f"{RIGHT}1/0", "ZeroDivisionError: division by zero (line 3)"),
        ("a.py", "# In[1]:\nx = 1\n# In[2]:\ndef f(x):\n    return y", "(line 5)"),
    ],
)
def test_a_file_that_fails_says_why(name, text, said, apl, marks):
    write({name: text})
    assert marks(name)[0] == {name: "crashes"}
    assert said in apl("check", "f.apl", "f 1", name).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1251"])
def test_a_script_is_decoded_as_python_decodes_it(encoding, marks):
    text = f"# coding: {encoding.removesuffix('-sig')}\r\n# да\r\nx = (7\r\n% 2)\r\n{RIGHT}"
    write({"a.py": text.encode(encoding)})
    assert marks("a.py")[0] == {"a.py": "right"}


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_a_terminated_command_leaves_no_worker_and_no_files(tmp_path):
    port = "import os\ndef f(x):\n    open('pid', 'w').write(str(os.getpid()))\n    9**9**9**9"
    (tmp_path / "f.apl").write_text("f←{⍵+1}", "utf-8")
    (tmp_path / "a.zip").write_bytes(zipped({"a.py": port}))
    (temporary := tmp_path / "temporary").mkdir()
    settings = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(temporary)}
    command, pid = [*APLISH, "check", "f.apl", "f 1", "a.zip", "--seconds", "60"], tmp_path / "pid"
    with subprocess.Popen(command, cwd=tmp_path, env=settings) as run:
        while run.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.01)
        assert list(temporary.iterdir())
        run.terminate()
    assert not Path("/proc", pid.read_text()).exists()
    assert not list(temporary.iterdir())
