"""Taking times, and printing them as Markdown tables."""

import itertools
import time
import timeit


def race(*functions):
    """The best time of each, in ms. They take turns, so that a busy moment slows them alike."""
    first = [timeit.timeit(function, number=1) for function in functions]
    best, rounds = list(first), 7 if max(first) < 1 else 2 if max(first) < 10 else 0
    for _, (i, function) in itertools.product(range(rounds), enumerate(functions)):
        time.sleep(0.15 * (len(functions) > 1))  # until the other's threads have stopped spinning
        number = max(1, int(0.1 / first[i]))
        best[i] = min(best[i], timeit.timeit(function, number=number) / number)
    return [1e3 * seconds for seconds in best]


def ms(function):
    return race(function)[0]


def row(*cells):
    texts = (
        f"{c:,.{0 if c >= 100 else 1 if c >= 10 else 2}f}" if isinstance(c, float) else c
        for c in cells
    )
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def ratio(theirs, ours):
    return f"{theirs / ours:,.1f}×"


def loaded(text):
    """The names that a module's text defines."""
    exec(text, namespace := {})
    return namespace
