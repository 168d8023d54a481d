"""Looping, recursive and ragged programs, against GNU APL if `apl` is on the path."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from aplish.translate import load, to_numpy

from .timing import heading, loaded, ms, ratio, row

CALLS = {
    "loops.apl": """loop 100000, sieve 30000, bubble 200, fib 22, fill 20000, setrag 2000,
        lookup 300, words 20000, dec 10000""",
    "fresh.apl": """josephus 1000, coins 3000, subsets4 14, wrap 5000, heap 5000, kutta 3000,
        fermat 500, luhn 3000, nests 10, unions 5000, fields 1000, jacobi 2000""",
    "more.apl": """collatz 1000, append 5000, quick 3000, gcds 5000, lcs 100, newton 2000,
        queue 5000, digits 3000, strings 1000, pascal 300, particle 5000, towers 13, count 3000,
        trees 15, primes 10000, ragged 10000, stack 5000, life 500, gauss 40, floyd 40, matpow 2000,
        queens 7, msort 1000, tokens 10000, caesar 3000, bfs 3000, perms 6, roman 1000, table 1000,
        records 1000, knap 1000, rle 1500, bsearch 1000, pairs 2000, moving 2000, report 1000,
        isort 300, acker 100, factors 2000, anagrams 3000, simpson 20000, edits 80, powerset 11,
        brackets 10000, rule 1000, markov 3000""",
}
SLOW = 5  # of the many programs in more.apl, those whose ratio is over this are listed


def listing(name):
    return (Path(__file__).parent / name).read_text("utf-8")


def gnu_apl(source):
    with tempfile.TemporaryDirectory() as folder:  # it leaves a history file where it runs
        Path(folder, "run.apl").write_text(source, "utf-8")
        command = ["apl", "--script", "--noSV", "--OFF", "-f", "run.apl"]
        return subprocess.check_output(command, cwd=folder, stdin=subprocess.DEVNULL, text=True)


def gnu_time(source, name, size, repeats):
    """The answer, and the best time of seven in ms, by GNU APL's own clock, which counts ms."""
    timed = f"∆t←⎕FIO[50] 1000 ⋄ ∆z←{name}¨{repeats}⍴{size} ⋄ (⎕FIO[50] 1000)-∆t\n"
    *times, answer = gnu_apl(f"{source}{timed * 7}↑∆z\n").split()
    return answer, min(map(int, times)) / repeats


def loops():
    if not shutil.which("apl"):
        print("GNU APL is not on the path.")
        return
    heading("Call", "GNU APL", "Ours", "Ours ÷ GNU APL")
    for file, calls in CALLS.items():
        functions, ratios = load(listing(file), dialect="apl2"), []
        for name, size in map(str.split, calls.split(",")):
            call = partial(getattr(functions, name), int(size))
            ours = ms(call)
            answer, theirs = gnu_time(listing(file), name, size, 1 + int(100 / ours))
            assert repr(call()) == answer, name
            ratios.append(ours / theirs)
            if file != "more.apl" or ratios[-1] > SLOW:
                row(f"`{name} {size}`", theirs, ours, f"{ratios[-1]:.2f}")
        mean = geometric_mean(ratios)
        title = f"**Geometric mean of the {len(ratios)} in `{file}`**"
        row(title, "", "", f"**{mean:.2f}**")


SCALAR_LOOPS = """loop sieve bubble fib fill coins heap fermat collatz gcds lcs newton bsearch
    isort acker factors simpson"""


def plain_numpy():
    """The loops that work on one number at a time, as `--numpy` writes them."""
    if not shutil.which("apl"):
        return
    heading("Call", "GNU APL", "Exact", "Ratio", "Idiomatic", "Ratio")
    for file, calls in CALLS.items():
        for name, size in map(str.split, calls.split(",")):
            if name in SCALAR_LOOPS.split():
                answer, theirs = gnu_time(listing(file), name, size, 3)
                cells = []
                for idiomatic in (False, True):
                    text = to_numpy(listing(file), f"{name} 9", dialect="apl2", idiomatic=idiomatic)
                    call = partial(loaded(text)[name], int(size))
                    assert np.allclose(call(), float(answer.replace("¯", "-")), rtol=1e-9), name
                    cells += [ours := ms(call), ratio(theirs, ours)]
                row(f"`{name} {size}`", theirs, *cells)


CHANGES = [
    "z[i]←i",
    "m[i;]←i",
    "z←z,i",
    "m←m⍪i",
    "r[i]←⊂⍳3|i",
    "r←r,⊂⍳3|i",
]


def growth():
    heading("A loop of", "20,000", "200,000", "Ratio")
    for line in CHANGES:
        start = "z←n⍴0 ⋄ m←(n,2)⍴0 ⋄ r←n⍴'a' 'bc' ⋄ i←0"
        f = load(f"∇f n;i;m;r;z\n{start}\nL:→(n<i←i+1)/0\n{line} ⋄ →L\n∇").f
        small, large = ms(partial(f, 20_000)), ms(partial(f, 200_000))
        row(f"`{line}`".replace("|", "\\|"), small, large, large / small)
