"""Make small faults in the source, one at a time, and see whether a test notices each.

    python -m tests.mutation --seed 1 --count 200 --jobs 2 --record record.json

The faults, or mutants, are cosmic-ray's, and are made in a temporary copy of the checkout. The
tests are first run under coverage, so that a mutant need meet only those that reach its line.
Read each survivor: some change nothing but speed, and some change nothing at all. And coverage
misses a test that reuses another's cached result, so look again with `--only N --every-test`.
"""

import argparse
import ast
import contextlib
import difflib
import hashlib
import json
import os
import queue
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import NamedTuple

import coverage
import parso
from cosmic_ray.mutating import mutate_code
from cosmic_ray.operators.provider import OperatorProvider

from .mutation_plugin import LOG, PLAN

ROOT = Path(__file__).parent.parent
AREAS = [
    "aplish/fast",
    "aplish/translate/numpy/rules",
    "aplish/translate/numpy/idioms.py",
    "aplish/teach/transcripts/compare_print.py",
    "aplish/teach/marking/hints.py",
    "algorithms/study",
]
IN_A_BROWSER = "tests/teach/lesson/test_page.py"
FIRST_ROUND = 12  # so many tests kill most mutants, and few files have to be collected for them
ON_IMPORT = ""  # the name under which coverage records what runs before any test

# Each Python that a test starts reads this too, and files its lines under that test's name.
COVERAGE = """[run]
core = ctrace
parallel = true
context = ${{PYTEST_CURRENT_TEST-}}
data_file = {copy}/measured/lines
include = {include}
"""


# Drawing mutants


class Mutant(NamedTuple):
    path: str
    line: int
    statement: range  # the lines of the statement that is changed
    cached: bool  # whether it is in a function whose results are remembered
    source: str
    mutated: str

    def diff(self):
        lines = difflib.unified_diff(self.source.split("\n"), self.mutated.split("\n"), n=0)
        return "\n".join(f"    {line}" for line in list(lines)[2:] if line[0] in "+-")


def nodes(node):
    """A tree's nodes in cosmic-ray's order, each with whether it is in an annotation."""
    after = node.get_previous_sibling() if node.parent else None
    is_type = after == "->" or (after == ":" and node.parent.type in ("tfpdef", "annassign"))
    yield node, is_type
    for child in getattr(node, "children", []):
        for inner, in_type in nodes(child):
            yield inner, is_type or in_type


def sites(path, source):
    """For each place that can be changed, all the changes that cosmic-ray offers there."""
    provider = OperatorProvider()
    tree = [pair for pair in nodes(parso.parse(source)) if pair[0].type not in ("name", "string")]
    found = defaultdict(list)
    for operator in (provider[name]() for name in provider if not provider[name].arguments()):
        places = [(place, *pair) for pair in tree for place in operator.mutation_positions(pair[0])]
        for occurrence, (place, node, in_type) in enumerate(places):
            if not in_type:
                found[place, node.type].append((path, place[0][0], node, operator, occurrence))
    return list(found.values())


def draw(sources, seed, count):
    """One mutant from each of `count` sites, so that a `+` weighs no more than an `if`."""
    chance = random.Random(seed)
    every_site = [site for path, source in sources.items() for site in sites(path, source)]
    chance.shuffle(every_site)
    mutants = []
    for site in every_site:
        path, line, node, operator, occurrence = chance.choice(site)
        mutated = mutate_code(sources[path], operator, occurrence)
        try:
            ast.parse(mutated)
        except SyntaxError:
            continue
        statement = node.search_ancestor("simple_stmt")
        lines = range(statement.start_pos[0], statement.end_pos[0]) if statement else [line]
        decorated = node.search_ancestor("decorated")
        cached = bool(decorated) and "cache" in decorated.children[0].get_code(False)
        mutants.append(Mutant(path, line, lines, cached, sources[path], mutated))
        if len(mutants) == count:
            break
    return mutants


# Running pytest


def pytest(copy, files, **variables):
    """Its exit status, and the seconds of each test that started: None unless it passed."""
    log = copy / LOG.name
    log.write_text("")
    environment = os.environ | variables | {"PYTHONPATH": str(copy), "PYTHONHASHSEED": "0"}
    environment |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    words = [sys.executable, "-m", "pytest", "-p", "tests.mutation_plugin", "--tb=no", *files]
    words += ["-p", "no:cacheprovider", f"--basetemp={copy / 'scratch'}"]
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    process = subprocess.Popen(words, cwd=copy, env=environment, process_group=0, **silent)
    status = process.wait()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)  # whatever a test started and left running
    return status, dict(map(json.loads, log.read_text().splitlines()))


def run(copy, tests):
    """The exit status of the tests, which stop at a failure, and the names of those started."""
    limits = {test["name"]: round(10 + 4 * test["seconds"]) for test in tests}
    (copy / PLAN.name).write_text(json.dumps(limits))
    status, started = pytest(copy, ["-x", *sorted({name.split("::")[0] for name in limits})])
    return status, list(started)


@contextlib.contextmanager
def planted(copy, mutant):
    def write(text):
        file = copy / mutant.path
        file.write_text(text, "utf-8")
        for compiled in file.parent.glob(f"__pycache__/{file.stem}.*"):
            compiled.unlink()  # Python would miss an edit of the same size in the same second

    write(mutant.mutated)
    try:
        yield
    finally:
        write(mutant.source)


# Recording which tests reach which lines


def digest(copy, path):
    file = copy / path
    return hashlib.sha1(file.read_bytes()).hexdigest() if file.exists() else None


def record(copy, file, sources):
    """The seconds and lines of each test of `file` that passes, and the lines run on import."""
    include = ",".join(str(copy / path) for path in sources)
    (copy / "coverage.ini").write_text(COVERAGE.format(copy=copy, include=include))
    status, seconds = pytest(copy, [file], COVERAGE_PROCESS_START=str(copy / "coverage.ini"))
    lines = defaultdict(lambda: defaultdict(list))
    for measured in (copy / "measured").glob("lines.*"):
        data = coverage.CoverageData(measured)
        try:
            data.read()
        except coverage.exceptions.DataError:  # a port's process was killed as it began to write
            measured.unlink()
            continue
        for path in sources:
            for line, contexts in data.contexts_by_lineno(str(copy / path)).items():
                for context in contexts:
                    lines[re.sub(r" \((setup|call|teardown)\)$", "", context)][path].append(line)
        data.erase()
    passed = [name for name in seconds if seconds[name] is not None]
    print(f"recorded {file}: {len(passed)} of {len(seconds)} passed (status {status})", flush=True)
    used = {file, *(path for name in passed for path in lines[name])}
    return {
        "sources": list(sources),
        "digests": {path: digest(copy, path) for path in used},
        "on import": lines[ON_IMPORT],
        "tests": [{"name": n, "seconds": seconds[n], "lines": lines[n]} for n in passed],
    }


def is_current(entry, copy, sources):
    unchanged = all(digest(copy, path) == old for path, old in entry["digests"].items())
    return unchanged and bool(entry["tests"]) and set(sources) <= set(entry["sources"])


# Trying a mutant


def suitable(mutant, entries, every_test):
    """The tests that may notice a mutant, with the quickest and most specific first."""

    def reaches(lines):
        return not set(mutant.statement).isdisjoint(lines.get(mutant.path, ()))

    def lines_in(test, place):
        return sum(len(lines) for path, lines in test["lines"].items() if path.startswith(place))

    def cost(test):
        share = (1 + lines_in(test, mutant.path)) / (1 + lines_in(test, ""))
        return (test["seconds"] + 0.01) / share * (1 if reaches(test["lines"]) else 5)

    tests = [test for entry in entries for test in entry["tests"]]
    if every_test:
        return sorted(tests, key=cost)
    chosen = [test for test in tests if reaches(test["lines"])]
    # What is computed once serves tests that never run its line. And coverage cannot see a helper
    # that is copied into a generated module. For these, take the tests of the file, or else all.
    if mutant.cached or not chosen or any(reaches(entry["on import"]) for entry in entries):
        chosen = [test for test in tests if mutant.path in test["lines"]] or tests
    return sorted(chosen, key=cost)


def within(tests, seconds):
    """Those of the tests that fit into `seconds`, taken in order."""
    chosen = []
    for test in tests:
        if test["seconds"] <= seconds:
            chosen.append(test)
            seconds -= test["seconds"] + 0.002
    return chosen


def judge(copy, mutant, tests, seconds, sound):
    """Whether the mutant is killed, and how. `sound` tells which tests pass with no mutant."""
    chosen = within([test for test in tests if sound.get(test["name"], True)], seconds)
    for batch in filter(None, (chosen[:FIRST_ROUND], chosen[FIRST_ROUND:])):
        with planted(copy, mutant):
            status, started = run(copy, batch)
        if status == 0:
            continue
        if not (started and sound.get(started[-1])):
            same = [test for test in batch if test["name"] in started] or batch
            control, tried = run(copy, same)
            if control and not tried:
                raise SystemExit(f"pytest cannot start even unmutated, with status {control}")
            sound.update(dict.fromkeys(tried, True))
            if control:
                sound[tried[-1]] = False
                print(f"set aside, since it fails unmutated: {tried[-1]}", flush=True)
                return judge(copy, mutant, tests, seconds, sound)
        how = "timed out" if status == -signal.SIGALRM else "failed"
        return True, f"{started[-1][:100] if started else 'the import'} {how}"
    return False, f"passed {len(chosen)} of the {len(tests)} tests that may reach it"


def options():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("paths", nargs="*", default=AREAS, metavar="PATH", help="files or folders to mutate")
    add("--seed", type=int, default=0)
    add("--count", type=int, default=200, help="how many mutants to draw")
    add("--jobs", type=int, default=1, help="how many processes to run at once")
    add("--record", type=Path, help="keeps the coverage; only what has changed is run again")
    add("--tests", nargs="+", metavar="FILE", help="use only these test files")
    add("--seconds", type=float, default=40, help="the most test time to spend on one mutant")
    add("--only", nargs="+", type=int, metavar="N", help="try only these mutants of the sample")
    add("--every-test", action="store_true", help="also try tests that were not seen to reach it")
    return parser.parse_args()


def main(folder, given):
    copies = queue.Queue()
    ignore = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__")
    first = shutil.copytree(ROOT, folder / "0", ignore=ignore)
    copies.put(first)
    for job in range(1, given.jobs):
        copies.put(shutil.copytree(first, folder / str(job)))

    def in_a_copy(function, *arguments):
        copy = copies.get()
        try:
            return function(copy, *arguments)
        finally:
            copies.put(copy)

    def each(function, tasks):
        """Each task's key and result, as they are ready."""
        pool = ThreadPoolExecutor(given.jobs)
        futures = {pool.submit(in_a_copy, function, *task): key for key, task in tasks.items()}
        try:
            yield from ((futures[done], done.result()) for done in as_completed(futures))
        finally:
            pool.shutdown(cancel_futures=True)

    def files(pattern):
        return sorted(path.relative_to(first).as_posix() for path in first.glob(pattern))

    area_of = {f: area for area in given.paths for f in files(area) + files(f"{area}/**/*.py")}
    sources = {f: (first / f).read_text("utf-8") for f in area_of if f.endswith(".py")}
    test_files = given.tests or [f for f in files("tests/**/test_*.py") if f != IN_A_BROWSER]
    if missing := [path for path in (*given.paths, *test_files) if not (first / path).exists()]:
        raise SystemExit(f"not in the checkout: {' '.join(missing)}")

    kept = given.record or folder / "record.json"
    entries = json.loads(kept.read_text()) if kept.exists() else {}
    stale = [f for f in test_files if not (f in entries and is_current(entries[f], first, sources))]
    for file, entry in each(record, {file: (file, sources) for file in stale}):
        entries[file] = entry
        kept.write_text(json.dumps(entries))
    entries = [entries[file] for file in test_files]

    mutants = dict(enumerate(draw(sources, given.seed, given.count) if given.count else [], 1))
    sound, drawn, killed = {}, Counter(), Counter()
    tasks = {
        number: (mutant, suitable(mutant, entries, given.every_test), given.seconds, sound)
        for number, mutant in mutants.items()
        if not given.only or number in given.only
    }
    for number, (is_killed, how) in each(judge, tasks):
        mutant = mutants[number]
        drawn.update([area_of[mutant.path], "in all"])
        place = f"{mutant.path}:{mutant.line}"
        if is_killed:
            killed.update([area_of[mutant.path], "in all"])
            print(f"{number:3} killed   {place}: {how}", flush=True)
        else:
            print(f"{number:3} SURVIVED {place}: {how}\n{mutant.diff()}", flush=True)
    print()
    for area in (*given.paths, "in all"):
        print(f"{killed[area]:3} of {drawn[area]:3} killed  {area}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="mutation") as temporary:
        main(Path(temporary).resolve(), options())
