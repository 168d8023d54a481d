"""The commands, and what Python calls of them, at the usual size and at ten times that."""

import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from algorithms.study.listings import listing
from aplish.cli.tables.reader import read_table
from aplish.translate import to_numpy, to_python

from . import loops
from .clustering import blobs
from .timing import heading, ms, race, row

SCRIPTS = Path(sys.executable).parent
SESSION = Path(__file__).parent.parent / "teach" / "transcripts" / "expressions.txt"
BEST = "∇z←best v\nz←v⍳⌈/v\n∇\n"
PORT = "def best(v):\n    return v.argmax() + 1  # number {}\n"


def process(*command):
    return partial(subprocess.run, command, check=True, capture_output=True)


def run(*command):
    return ms(process(*command))


aplish, cluster = partial(run, SCRIPTS / "aplish"), partial(run, SCRIPTS / "apl-cluster")


def copies(count):
    """The six listings, so many times over with other names; and a call of each `Class`."""
    names = r"\b(CKO|Kmean|Class|Forel|fclass|FClassV)\b"
    source = "".join(re.sub(names, rf"\g<1>{i}", listing()) for i in range(count))
    return source, " ⋄ ".join(f"(1.5 2)(3 4) Class{i} (1 2.5)(3 4)(5 6)" for i in range(count))


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def jobs(folder, scale):
    """The name, the size and the time of each job."""
    source, calls = copies(scale)
    six, lines = written(folder / "six.apl", source), f"{source.count(chr(10))} lines"
    yield "`to_python`", lines, ms(partial(to_python, source))
    yield "`aplish translate`", lines, aplish("translate", six)
    yield "`to_numpy`", f"{scale} of `Class`", ms(partial(to_numpy, source, calls))
    yield (
        "`aplish translate --numpy`",
        f"{scale} of `Class`",
        aplish("translate", six, "--numpy", calls),
    )

    program, call = written(folder / "loops.apl", loops.listing("loops.apl")), f"loop {scale}00000"
    yield "`aplish run`", f"`{call}`", aplish("run", program, call)
    page = folder / "page.html"
    yield "`aplish trace`", f"`loop {scale}000`", aplish("trace", "-f", program, f"loop {scale}000")
    yield (
        "`aplish lesson`",
        f"`loop {scale}0`",
        aplish("lesson", program, f"loop {scale}0", "-o", page),
    )

    session = written(folder / "session.txt", SESSION.read_text("utf-8") * scale)
    size = f"{SESSION.read_text('utf-8').count(chr(10)) * scale:,} lines"
    yield "`aplish verify`", size, aplish("verify", session)
    ports = [written(folder / "ports" / f"{i}.py", PORT.format(i)) for i in range(3 * scale)]
    best = written(folder / "best.apl", BEST)
    yield "`aplish check`", f"{len(ports)} ports", aplish("check", best, "best 1.5 4 2", *ports)
    yield from table_jobs(folder, 59 * scale)


def table_jobs(folder, rows):
    table = folder / "s.csv"
    np.savetxt(table, blobs(rows, 200, 2), "%.6g", ",")
    yield "`read_table`", f"{rows:,}×200", ms(partial(read_table, str(table)))
    yield "`apl-cluster analyze`", f"{rows:,}×200", cluster("analyze", table)


def commands():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        heading("Work", "Usual size", "Time", "Ten times that", "Time")
        for usual, large in [
            *zip(list(jobs(folder, 1)), jobs(folder, 10), strict=True),
            *zip(list(table_jobs(folder, 10_000)), table_jobs(folder, 100_000), strict=True),
        ]:
            row(*usual, *large[1:])
        numpy, ours = race(
            process(sys.executable, "-c", "import numpy"),
            process(SCRIPTS / "aplish", "eval", "1+1"),
        )
        start = f"{ours / numpy:.2f}× `import numpy`"
        row("`aplish eval '1+1'`", start, ours, "", "")
        row("`apl-cluster verify`", "the stand-in", cluster("verify"), "", "")
        row(
            "`apl-cluster lesson`",
            "six chapters",
            cluster("lesson", "-o", folder / "p.html"),
            "",
            "",
        )
