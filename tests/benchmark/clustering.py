"""The six and their twins, against libjay, NumPy, scikit-learn and ruptures."""

import functools
import itertools
import tracemalloc
from functools import partial

import numpy as np

import algorithms
from algorithms import tuned
from algorithms.study.listings import listing
from aplish import each, enclose, enlist, interval, stacked_deal
from aplish.translate import load

from .timing import heading, race, ratio, row


@functools.cache
def blobs(n, d, k):
    """Gaussian blobs, from the first seed for which k-means from the first k points empties no
    cluster: APL, scikit-learn and the twin each have their own rule for that."""
    for seed in itertools.count():
        random = np.random.default_rng(seed)
        s = 3 * random.normal(size=(k, d))[random.integers(k, size=n)] + random.normal(size=(n, d))
        twin = tuned.kmeans(s, s[:k])
        if len(set(tuned.classify(s, twin))) == k and np.allclose(
            twin, algorithms.Kmean(k, s, range(1, k + 1))
        ):
            return s


def six(f, s, k, radius, spheres):
    def kmean():
        with stacked_deal(range(1, k + 1)):
            return f.Kmean(k, enclose(s, axis=2))

    points = partial(enclose, axis=2)
    return {
        "CKO": lambda: each(f.CKO)(interval(58), enclose(points(s))),
        "Kmean": kmean,
        "Class": lambda: f.Class(points(s[:k]), points(s)),
        "Forel": lambda: f.Forel(radius, points(s)),
        "fclass": lambda: f.fclass(radius, (points(s), points(spheres))),
        "FClassV": lambda: f.FClassV(radius, (points(s), points(spheres))),
    }


def libjay():
    import jay

    source, radius = listing().replace("x[k?⍴x]", "x[⍳k]"), 24  # libjay fails on k?⍴x
    heading("Input", "Function", "libjay", "Transcribed", "Ratio", "Translated", "Ratio")
    for n, k in [(59, 2), (5000, 8)]:
        s = blobs(n, 200, k)
        data = {"s": s, "m": s[:k], "f": tuned.forel(s, radius)}
        calls = {
            "CKO": "(⍳58)CKO¨⊂⊂[2]{s}",
            "Kmean": f"{k} Kmean ⊂[2]{{s}}",
            "Class": "(⊂[2]{m}) Class ⊂[2]{s}",
            "Forel": f"{radius} Forel ⊂[2]{{s}}",
            "fclass": f"{radius} fclass (⊂[2]{{s}})(⊂[2]{{f}})",
            "FClassV": f"{radius} FClassV (⊂[2]{{s}})(⊂[2]{{f}})",
        }
        sides = [six(f, s, k, radius, data["f"]) for f in (algorithms, load(listing()))]
        for name, call in calls.items():
            used = {key: value for key, value in data.items() if f"{{{key}}}" in call}
            answer = jay.apl(f"{source}∊{call}", used).tolist()
            for side in sides:
                assert np.allclose(np.asarray(enlist(side[name]())), answer, rtol=1e-9)
            theirs, *times = race(jay.apl.compile(source + call, used), *(f[name] for f in sides))
            cells = [cell for ours in times for cell in (ours, ratio(theirs, ours))]
            row(f"{n:,}×200", name, theirs, *cells)


def broadcast():
    def classify(s, centres):
        return ((s[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)

    def kmeans(s, centres):
        while True:
            member = classify(s, centres) == np.arange(len(centres))[:, None]
            before, centres = centres, member @ s / member.sum(axis=1, keepdims=True)
            if np.array_equal(before, centres):
                return centres

    heading("Input", "Function", "NumPy", "Transcribed", "Ratio", "Peak memory ÷ input")
    for d in (200, 2):
        s = blobs(100_000, d, 8)
        races = {
            "Class": (lambda s: classify(s, s[:8]) + 1, lambda s: algorithms.Class(s[:8], s)),
            "Kmean": (lambda s: kmeans(s, s[:8]), lambda s: algorithms.Kmean(8, s, range(1, 9))),
        }
        for name, (plain, port) in races.items():
            tracemalloc.start()
            answer = port(s)
            peak = 1 + tracemalloc.get_traced_memory()[1] / s.nbytes
            tracemalloc.stop()
            assert np.allclose(np.asarray(answer), plain(s))
            theirs, ours = race(partial(plain, s), partial(port, s))
            row(f"100,000×{d}", name, theirs, ours, ratio(theirs, ours), f"{peak:.1f}")


def twins():
    from ruptures import KernelCPD
    from sklearn.cluster import KMeans

    def scikit(s, k):
        return KMeans(k, init=s[:k], n_init=1, tol=0, max_iter=10_000).fit(s).cluster_centers_

    def ruptures(s):
        return KernelCPD("linear", min_size=1).fit(s).predict(n_bkps=1)[0]

    heading("Input", "Twin", "Peer", "Peer's time", "Ours", "Ratio")
    sizes = [(59, 200, 2), (600, 200, 8), (5000, 200, 8), (100_000, 200, 8), (100_000, 8, 16)]
    for n, d, k in sizes:
        s = blobs(n, d, k)
        assert np.allclose(scikit(s, k), tuned.kmeans(s, s[:k]))
        theirs, ours = race(partial(scikit, s, k), partial(tuned.kmeans, s, s[:k]))
        row(f"{n:,}×{d}, k={k}", "`kmeans`", "scikit-learn", theirs, ours, ratio(theirs, ours))
    for n in (59, 5000):
        s = blobs(n, 200, 2)
        assert ruptures(s) == tuned.cko_curve(s).argmin() + 1
        theirs, ours = race(partial(ruptures, s), partial(tuned.cko_curve, s))
        row(f"{n:,}×200", "`cko_curve`", "ruptures", theirs, ours, ratio(theirs, ours))
