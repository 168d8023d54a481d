"""Each primitive gives its definition's answer in every tier, on both sides of every threshold.

A case is an APL expression such as `k↑v`. Each letter stands for a kind of array, which
`Names.draw` makes anew for each size. `tests/tiers.py` has the tiers.
"""

import functools
import math
import random
import re
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import settings

import aplish
from aplish import APLError, Array, array, system, to_json
from aplish.core.arrays import pack
from aplish.fast import bounds, constructors, deferred, folds, itemwise, lookups, ragged
from aplish.fast.native import matrices, operators, rearranging
from aplish.teach.compare import same
from tests.tiers import TIERS, computing_by, workspace_for

DIALECTS = ["apl2", "dyalog"]
ROUNDS = settings().max_examples // 100

SHORT = constructors.SHORT_VECTOR
SMALL = [ragged.MIN_ITEMS_PER_CALL, folds.SHORT_AXIS, operators.FEW_ITEMS, SHORT // 2, SHORT]
LARGE = [matrices.MAX_ITEMS, itemwise.MIN_ITEMS_PER_SAMPLE, 4 * SHORT, rearranging.MAX_SMALL]
SIZES = sorted({0, 1, 2, *(n + step for n in SMALL + LARGE for step in (-1, 0, 1))})

NUMBERS = [
    [False, True],
    [0, 1],
    [1, 2, 3, 4, 6],
    list(range(-9, 10)),
    [-700, -3, 0, 5, 12, 1000, 123_456],
    [0.5, -2.25, 3.0, 0.0, 7.75],
    [0.1, 0.7, 1 / 3, 2.6, 1e-3],
    [1.0, 1 + 6e-14, 1 + 15e-14, 2 - 1e-14, 2.0, -1.0, -1 - 6e-14],  # some are within ⎕CT
    [2**31, -(2**40), 3, 2**45 + 1, 2**23 + 1, -1],
]
HUGE = [2**31, 3, 2**53 + 1, 2**61, 2**62 + 1, -(2**62), -1]  # which Dyalog cannot hold
LETTERS = [list("ab"), list("aB c,é⍳")]


class Names:
    """Arrays for a case of size `n`. Two that may meet mostly have items of one kind."""

    def __init__(self, chance, n):
        self.chance, self.n = chance, n
        self.origin, self.other = chance.randint(0, 1), chance.choice(SIZES[:-6])
        self.dialect = chance.choice(DIALECTS)
        self.numbers = chance.choice([*NUMBERS, *[HUGE] * 2 * (self.dialect == "apl2")])
        self.leaves = chance.choice([self.numbers] * 2 + LETTERS)
        self.nesting = chance.choice(["simple"] * 4 + ["regular", "ragged", "mixed"])
        self.width = chance.choice([1, 2, 3, 3, 5, 9])

    def draw(self, name):
        n, width, pick = self.n, self.width, self.chance.choice
        numbers = pick([self.numbers] * 3 + [pick(NUMBERS)])
        leaves = pick([self.leaves] * 7 + [numbers])
        indices = range(self.origin, self.origin + max(n, 1))
        table = pick([[n, width], [width, n]]) if n < 70 else [n // 2, 2]
        match name:
            case "v" | "w":  # any vectors
                return self.filled([n], leaves, self.nesting)
            case "u":  # one of another length
                return self.filled([self.other], leaves, self.nesting)
            case "e":  # a scalar
                return self.filled([], leaves, self.nesting)
            case "m":  # any table
                return self.filled([n, width], leaves, self.nesting)
            case "r" | "q":  # vectors of vectors or of tables
                return self.filled([n], leaves, self.inner)
            case "x" | "y":  # simple numbers
                return self.filled([n], numbers)
            case "s":  # one number
                return self.filled(pick([[], [], [1]]), numbers)
            case "t":  # a table of them
                return self.filled(table, numbers)
            case "p":  # vectors of them
                return self.filled([n], numbers, self.inner)
            case "b":  # a mask
                return self.filled([n], pick([[False, True], [0, 1], [True] * 5 + [False]]))
            case "c":  # counts
                return self.filled([n], pick([[0, 1, 2], [1, 1, 3], [1, 2], [-1, 1, 2]]))
            case "i":  # indices
                return self.filled(pick([[self.other], [2], [2, 2]]), indices)
            case "j":  # an index, which may be just outside
                return pick([pick(indices)] * 5 + [indices[0] - 1, indices[-1], indices[-1] + 1])
            case "k":  # a count, near the length or near a threshold
                return pick([n - 1, n, n + 1, n + 3, 1, 2, self.other]) * pick([1, -1])
            case "o":  # a small count
                return pick([0, 1, 2, 2, 3, -1, -2, -3, width + 1])
        return n

    @functools.cached_property
    def inner(self):
        return self.chance.choice(["regular", "regular", "ragged", "ragged", "tables"])

    def filled(self, shape, leaves, nesting="simple"):
        pick = self.chance.choice
        if nesting == "simple":
            items = np.array(self.chance.choices(leaves, k=math.prod(shape)), type(leaves[0]))
            return array(items.reshape(shape))
        shapes = {
            "regular": [[self.width]],
            "tables": [[2, self.width]],
            "ragged": pick([[[1], [3]], [[0], [2], [3]], [[], [2]], [[2], [self.width + 30]]]),
            "mixed": [[], [], [2]],
        }[nesting]
        kinds = [leaves, LETTERS[0], NUMBERS[2]] if nesting == "mixed" else [leaves]
        few = [self.filled(pick(shapes), pick(kinds)) for _ in range(6)]
        return pack(self.chance.choices(few, k=math.prod(shape)), tuple(shape), few[0])


SPECS = [f.spec for f in vars(aplish).values() if hasattr(f, "spec")]
PRIMITIVES = [s for s in SPECS if s.valence and len(s.glyph) == 1 and s.glyph not in "?⍎⌹"]
SCALAR = {n: sorted({s.glyph for s in PRIMITIVES if s.kernel and s.valence == n}) for n in (1, 2)}
MONADIC = sorted({s.glyph for s in PRIMITIVES if s.valence == 1 and not s.kernel} - {"⍳"})
DYADIC = sorted({s.glyph for s in PRIMITIVES if s.valence == 2 and not s.kernel})

# What suits a vector v on the left of each glyph. The others take arrays like their right one.
LEFT = {
    "↑": "k", "↓": "k", "⍴": "(|k)", "⌽": "k", "⊖": "k", "/": "c", "⌿": "b", "\\": "(b,b=0)",
    "⍀": "(b,b=0)", "⊂": "b", "⊆": "c", "⊃": "j", "⌷": "j", "⍉": "⎕IO", "⍕": "(|o)",
}  # fmt: skip


def cases():
    """Each line is one test, and each expression on it is tried at every size."""
    for f in SCALAR[1]:
        yield f"{f}x ; {f}s ; {f}p ; {f}¨p ; {f}t-s"
    for f in SCALAR[2]:
        yield f"x{f}y ; x{f}s ; s{f}y ; s{f}⊃1↑y ; p{f}⌽p ; p{f}x ; (⊂3↑x){f}y ; t{f}s ; s{f}¨p"
        yield f"{f}/x ; {f}/t ; {f}⌿t ; {f}\\x ; {f}⍀t ; {f}/¨p ; {f}\\¨p ; {f}/p ; o{f}/x"
        yield f"x∘.{f}3↑y ; (2↑p)∘.{f}y ; x+.{f}y"
    for f in MONADIC:
        yield f"{f}v ; {f}v ; {f}e ; {f}m ; {f}¨r ; {f}¨v ; {f}⌽¨r"
    for f in DYADIC:
        if left := LEFT.get(f):
            yield f"{left}{f}v ; {left}{f}v ; {left}{f}⍉m ; o{f}v ; o{f}e ; o{f}¨r ; c{f}¨r"
        else:
            yield f"v{f}w ; v{f}v ; u{f}v ; v{f}u ; v{f}e ; e{f}v ; m{f}v ; r{f}¨q ; r{f}¨v"
    yield from """
        ⍳n ; ⍳¨c ; ⍳o,2 ; ?n⍴7 ; ?n ; ⍕x ; ⍕s ; 'is ',⍕x÷7 ; ⎕UCS 97+|o×c ; ⎕UCS v ; 1 ⎕C r
        k↑v ; k↑x ; k↓x ; k↑x+1 ; k↓t+s ; (k,o)↑m ; (o,k)↓m ; (|o,k)⍴v ; ⍬⍴v ; b/v ; b⌿m ; b/⍉m
        v[i] ; v[j] ; x[i] ; x[j] ; v[⍬] ; r[i] ; m[j;] ; m[j;⎕IO] ; m[i;⎕IO] ; m[;⎕IO] ; (j,⎕IO)⊃r
        v=w ; v≠e ; v∘.=3↑w ; r=q ; v∧.=w ; r∘.≡2↑q ; 2≡/r ; 2,/v ; 2{⍺,⌽⍵}/r ; o,/v ; (3↑v)∘.,w
        ,/v ; ,/m ; ,⌿m ; ,/r ; ⊢/m ; ⊣⌿m ; ⊢/v ; {⍺-2×⍵}/t ; {⍵,⍺}⌿m ; {⍺+⍵}/x ; o+⌿t ; +/x>s
        t+.×⍉t ; (⍉t)+.×t ; x+.×y ; t+.×(¯1↑⍴t)⍴x ; ((1↑⍴t)⍴x)+.×t ; p+.×¨p ; x⌈.-y
        s⊥x ; (1+|c)⊥x ; 2⊥b ; 3⊥t ; (1+|c)⊤n×n ; (0,4↑2+c)⊤k×999 ; 5 5 5⊤x
        ⊂[⎕IO]m ; ⊂[⎕IO+1]m ; ⊃⊂[⎕IO]m ; m,[⎕IO]m ; m⍪e ; m⍪1↑[⎕IO]m ; v,[⎕IO-0.5]w ; ⌽[⎕IO]m
        (⌽¨r),⌽¨q ; ∊⌽¨r ; ⊃1↓¨r ; (2↑¨r)⍳⌽¨q ; ∊v w ; ⊃v w ; e e ; v e ; ⊃e{⍺ ⍵}¨v ; ∊(⊂v),⊂w
        (v,e),e ; ((v,e),w),e ; (r,⊂e)⍳⊂e ; (v,e)⍳e ; (⊂e)∊r ; (2↑v)⍷v,v ; v≡⌽⌽v ; x≡x×1+5E¯14
        {⍵[⍋⍵]}¨p ; {⍵[⎕IO]}¨r ; v[⎕IO+(1⌈n)|c] ; {x[⍵]}¨i i ; {⍵ ⍵}¨r ; {⍵⍳⌽⍵}¨r ; {+/¨⍵ ⍵}¨p
        {⍵∘.×⍵}¨p ; {⍵+.×⍉⍵}¨p ; {⍵,¨⌽⍵}¨r ; {⊂[⎕IO]⍵}¨r ; {⍵≡⌽⍵}¨r ; {2+/⍵}¨p ; {⍵-1 2}¨x
        +/(x∘.-3↑y)*2 ; +⌿(t-s)×t+1 ; ⌊/¨(p×2)÷4 ; b/b/[⎕IO](n,n)⍴x-1 ; +/+/¨(p∘.-2↑p)*2 ; x*0.5
    """.strip().splitlines()


def seen(value):
    """All that can be told of a value, with a check on what accelerators have noted about it."""
    if isinstance(value, Array):
        if not (value.ragged or value.text) and value.data.size:
            largest = np.abs(value.data.astype(float)).max()
            assert (bounds.known_bound(value) or largest) >= largest * (1 - 1e-15)
            assert value.largest == largest
        assert not value.data.flags.writeable
        layout = value.levels, value.data.shape, value.depth, value.size, value.text, value.ragged
        return layout, to_json(value)
    return value


def answer_by(tier, workspace, names):
    with computing_by(tier), system(RL=16807):
        workspace.update(names)
        try:
            return seen(workspace.call("case"))
        except APLError as error:
            return error.name


def lowered(chance):
    """Patches that may lower those thresholds that are too large for the definitions to reach."""
    return (
        patch.multiple(deferred, LARGE=chance.choice([16, 64, deferred.LARGE]), BLOCK=40),
        patch.object(lookups, "FEW_COMPARISONS", chance.choice([100, lookups.FEW_COMPARISONS])),
    )


def holds_at_every_size(apl, chance):
    used = sorted(set(re.findall("[a-z]", re.sub("'.*'", "", apl))))
    is_quadratic = re.search(r"[⍳∊~∪∩≠⍷⍸\\⍀]|n,n|⍉t", apl)
    is_rough = re.search("[*⍟○!∧]", apl)  # these may round otherwise in a long row
    dialects = {name: [workspace_for(tier, name) for tier in TIERS] for name in DIALECTS}
    for workspaces in dialects.values():
        for workspace in workspaces:
            workspace.update(dict.fromkeys(used, 0))
            workspace.run(f"∇z←case\nz←{apl}\n∇")
    for n in SIZES * ROUNDS:
        if n > 40 and chance.random() > (0.02 if is_quadratic else 0.2):
            continue
        drawn = Names(chance, n)
        names = {name: array(drawn.draw(name)) for name in used}
        in_blocks, by_sorting = lowered(chance)
        with system(IO=drawn.origin), in_blocks, by_sorting:
            wanted, *others = [
                answer_by(tier, workspace, names)
                for tier, workspace in zip(TIERS, dialects[drawn.dialect], strict=True)
            ]
        for tier, given in zip(TIERS[1:], others, strict=True):
            where = f"{apl} by {tier}, in {drawn.dialect}, ⎕IO←{drawn.origin}"
            assert given == wanted or (is_rough and same(wanted, given)), (where, names)


@pytest.mark.parametrize("line", list(cases()), ids=lambda line: line.split(" ; ")[0].strip())
def test_every_tier_at_every_size(line):
    chance = random.Random(line if settings().derandomize else None)
    for apl in line.strip().split(" ; "):
        holds_at_every_size(apl, chance)
