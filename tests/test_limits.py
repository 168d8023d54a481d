"""The stated limits, tried in a process with a cap on memory and time."""

import os
import re
import signal
import subprocess
import sys

import pytest

from aplish import plain
from aplish.translate import evaluate

from .support import APLISH, ROOT, value_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are set as on Linux")


def capped(command, gibibytes=2):
    limited = ["sh", "-c", f'ulimit -d {gibibytes * 2**20}; exec "$@"', "sh", *command]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        limited, capture_output=True, text=True, timeout=120, cwd=ROOT, env=environment
    )


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("⍳1E12", "WS FULL.*needs more"),
        ("1E6 1E6⍴0", "WS FULL.*needs more"),
        ("(⍳1E6)∘.+⍳1E6", "WS FULL.*needs more"),
        ("(⍳1E5)∘.{⍺}⍳1E5", "WS FULL.*needs more"),
        ("1E12↑1", "WS FULL.*needs more"),
        ("1E12/1", "WS FULL.*needs more"),
        ("⍴¨1E12⍴⊂⍳0", "WS FULL.*needs more"),
        ("⍴,\\⍳1E5", "WS FULL.*needs more"),
        ("⍴÷\\⍳1E6", "WS FULL.*needs more"),
        ("⍴5E4,/⍳1E5", "WS FULL.*needs more"),
        ("⍴5E5+/1E6⍴0.5", "WS FULL.*needs more"),
        ("⍴⍳¨⍳1E5", "WS FULL.*needs more"),
        ("⍴(⌽⍳1E5){⍺↑⍵}¨⊂1 2", "WS FULL.*needs more"),
        ("⍴(1E5+⍳100)∘.⍴⍳100", "WS FULL.*needs more"),
        ("(⍳2E4)∘.=⍳2E4", "WS FULL.*needs more"),
        ("f←{f ⍵} ⋄ f 1", "LIMIT ERROR: calls"),
        ("f←{f¨⍵ ⍵} ⋄ f 1", "LIMIT ERROR.*calls"),
        ("f←{f ⍵,⍵} ⋄ f 1", "WS FULL"),
        ("∇f x\nL:x←1 x\n→L\n∇\nf 1", "LIMIT ERROR.*nested"),
        ("(" * 10_000 + "1" + ")" * 10_000, "LIMIT ERROR.*nested"),
        ("1+" * 10_000 + "1", "LIMIT ERROR.*nested"),
    ],
    ids=lambda text: text[:20],
)
def test_past_a_limit(source, message):
    result = capped([*APLISH, "eval", source])
    assert result.returncode in (1, 2)
    assert re.match(message, result.stderr)
    assert len(result.stderr) < 500


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("+/+/a∘.=a", 600),
        ("+/2=+⌿0=a∘.|a", 109),  # the primes
        ("+/∨/a∘.>a", 599),
        ("⌈/⌈/||||||||||a∘.-a", 599),
        ("+/+/(600⍴'ab')∘.=600⍴'abb'", 180_000),
        ("⌈/⌈/a∘.*7×a=600", 600.0**7),
        ("e←a∘.=a+1E¯12 ⋄ ⎕CT←0 ⋄ +/+/e", 590),
        ("⎕ML←1 ⋄ +/+/(600⍴2*60)∘.|600⍴5", 0),  # Dyalog's rule, on every thread
        ("⍴a∘.÷a-600", {"error": "DOMAIN ERROR"}),
    ],
)
def test_a_table_too_large_to_hold_can_be_reduced(source, answer, monkeypatch):
    for module in ("arithmetic", "deferred"):
        monkeypatch.setattr(f"aplish.fast.{module}.MAX_NUMBERS", 2**18)
    monkeypatch.setattr("aplish.fast.deferred.Formula.force", None)
    assert value_of(f"a←⍳600 ⋄ {source}") == answer


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("⍴⍴((20⍴1)⍴⊂1 2)∘.+(20⍴1)⍴1", {"error": "LIMIT ERROR"}),
        ("⍴⍴((20⍴1)⍴'a')∘.=(20⍴1)⍴'a'", {"error": "LIMIT ERROR"}),
        ("⍴⍴((16↑9,20⍴1)⍴⊂1 2)∘.+(16⍴1)⍴1", {"error": "LIMIT ERROR"}),  # the items add a 33rd
        ("⍴⍴((20⍴1)⍴1)+⊂(20⍴1)⍴1", {"error": "LIMIT ERROR"}),
        ("↑⍴⍴((16↑9,20⍴1)⍴⊂1 2)∘.+(15⍴1)⍴1", 31),
    ],
)
def test_arithmetic_counts_the_axes_of_every_level(source, answer):
    assert value_of(source) == answer
    with plain():
        assert value_of(source) == answer


def test_a_scan_by_catenate_is_not_cubic():
    assert value_of("+/∊⍴¨,\\⍳5000") == 5000 * 5001 // 2 - 1


def test_a_comparison_past_the_real_limit_can_be_reduced():
    assert value_of("+/+/(⍳2E4)∘.=⍳2E4") == 20_000


def test_each_is_refused_by_the_size_of_its_results_and_not_by_a_guess(monkeypatch):
    monkeypatch.setattr("aplish.fast.itemwise.MAX_NUMBERS", 5050)
    monkeypatch.setattr("aplish.core.errors.within_limit.__defaults__", (5050,))
    assert value_of("+/∊⍴¨⍳¨⍳100") == 5050
    assert value_of("+/∊⍴¨⍳¨1,⍳100") == {"error": "WS FULL"}
    assert value_of("⍳¨¯1,⍳200") == {"error": "DOMAIN ERROR"}


def test_each_with_effects_is_refused_when_its_results_pass_the_limit(monkeypatch):
    monkeypatch.setattr("aplish.core.errors.within_limit.__defaults__", (1000,))
    assert value_of("≢{⍳⍵+0×?1}¨499 501") == 2
    assert value_of("≢{⍳⍵+0×?1}¨500 501") == {"error": "WS FULL"}


def test_a_recursion_is_stopped_by_the_memory_it_takes(monkeypatch):
    monkeypatch.setattr("aplish.more.defined.MAX_GROWTH", 2**26)
    assert value_of("f←{f 0,⍵} ⋄ f ⍳1E6") == {"error": "WS FULL"}


def test_just_within_the_limits():
    limit = sys.getrecursionlimit()
    assert value_of("∇z←f n\nz←0\n→(n=1)/0\nz←1+f n-1\n∇\nf 20000") == 19_999
    assert sys.getrecursionlimit() == limit
    assert value_of("(" * 99 + "1" + ")" * 99) == 1
    assert len(evaluate("a←1 ⋄ " + "(a+a)," * 95 + "a")) == 96


FOREL = """
import resource, numpy as np, algorithms, aplish.translate
from algorithms import idiomatic
from algorithms.study.listings import listing
s = np.random.default_rng(0).normal(size=({}, 200))
assert np.array_equal({}, s)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


@pytest.mark.parametrize(
    ("clusters", "call"),
    [
        (5000, "algorithms.Forel(1, s)"),
        (2000, "aplish.translate.evaluate(listing() + '1 Forel ⊂[2]s', s=s)"),
        (2000, "idiomatic.forel(s, 1)"),
    ],
    ids=["port", "translated", "twin"],
)
def test_thousands_of_clusters_in_under_a_gigabyte(clusters, call):
    """A copy of the remaining points for each of 2,000 clusters would take three."""
    result = capped([sys.executable, "-c", FOREL.format(clusters, call)], gibibytes=1)
    assert int(result.stdout or 9999) < 950, result.stderr


def test_an_endless_loop_can_be_interrupted_and_names_its_line():
    command = [*APLISH, "eval", "∇f;i\ni←0\nL:→(2≠i←i+1)/L ⋄ ⎕←'running' ⋄ →L\n∇\nf"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:  # fmt: skip
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        report = process.communicate(timeout=30)[1]
    assert process.returncode == 130
    assert report.startswith("INTERRUPT\nf[2]  L:→")


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen(
        [*APLISH, "eval", "⍪⍳1E5"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
