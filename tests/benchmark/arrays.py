"""Single expressions on large arrays."""

from functools import partial

import numpy as np

from aplish import array, enclose, enlist
from aplish.translate import Workspace, evaluate

from .timing import heading, ms, race, row

BATCHES = {  # Dyalog: a function of each row, and the same by bare primitives
    "{+/⍵}¨x": "+/m",
    "(+/÷≢)¨x": "(+/m)÷8",
    "(⌈/-⌊/)⍤1⊢m": "(⌈/m)-⌊/m",
    "{⍵÷0.5*⍨+/⍵×⍵}⍤1⊢m": "m÷[1]0.5*⍨+/m×m",
    "x{⍺+.×⍵}¨x": "+/m×m",
    "{+\\1↓⍵}¨x": "+\\0 1↓m",
}


def batches():
    workspace = Workspace("dyalog")
    workspace["m"] = np.random.default_rng(0).normal(size=(100_000, 8))
    workspace.run("x←↓m")
    heading("On 100,000 rows of 8", "Time", "Bare primitives", "Time", "Ratio")
    for pair in BATCHES.items():
        sides = [partial(workspace.evaluate, workspace.read(apl)) for apl in pair]
        assert np.allclose(*(np.asarray(enlist(side())) for side in sides))
        ours, bare = race(*sides)
        ratio = f"{ours / bare:.1f}"
        row(f"`{pair[0]}`", ours, f"`{pair[1]}`", bare, ratio)


PRIMITIVES = "a+a 1⌽a a,a b/a a[i] ⊃a ∊a a≡⌽⌽a a⍳a a~a ∪a +/¨a ⍴¨a 2↑¨a ,/a ⍕a"


def primitives():
    def data(n):
        random = np.random.default_rng(0)
        ragged = [random.integers(0, 9, random.integers(1, 6)) for _ in range(n)]
        kinds = [random.normal(size=n), enclose(random.normal(size=(n, 8)), axis=2), ragged]
        others = {"b": array(random.integers(0, 2, n)), "i": array(random.integers(1, n, n))}
        return [{"a": array(a), **others} for a in kinds]

    heading("Expression", "Simple", "Regular nested", "Ragged")
    small, large = data(10_000), data(100_000)
    for apl in PRIMITIVES.split():
        times = [
            [ms(partial(evaluate, apl, dialect="apl2", **names)) for names in pair]
            for pair in zip(small, large, strict=True)
        ]
        row(f"`{apl}`", *(f"{a:,.1f} → {b:,.1f}" for a, b in times))
