"""Random APL functions that give a value, each with an example that calls it.

`chance` is a `random.Random`, so a seed decides the functions.
"""

import aplish as ap
from aplish.translate import Workspace

ARGUMENTS = [
    *["3", "2", "¯1", "2.5", "'a'", "3 1 4 1", "2 1 2 2", "¯2 0 5 3", "1 0 1 1", "0 1 1 0"],
    *["0.5 ¯1.25 4 0.5", "'abca'", "2 4⍴3 1 4 1 5", "4 2⍴0.5 2 ¯1", "4 4⍴1 0 0", "2 4⍴'abc'"],
    *["2 2 4⍴⍳7", "(1 2)(3 4)(1 2)(0 5)", "(0.5 1)(2 2)(3 1)(0.5 1)", "(1 2)(3 4 5)(,1)(2 2)"],
    *["'ab' 'cde' 'ab' 'xy'", "2 3", ",2"],
]
CONSTANTS = ["0", "1", "2", "3", "¯1", "¯2", "0.5", "1 2", "2 1", "1 0 1 1", "(,1)", "⍬", "'a'"]
SCALAR = "+-×÷⌈⌊|*=≠<≤≥>∧∨"
MONADIC = [*"-×÷⌈⌊|~⍴⍴,,⍪⌽⊖⍉↑⊂⊃≡≢⍳∊∪⍋⍒!⍕", "⊂[1]", "⊂[2]", ",[0.5]", "⌽[1]", "⊃[1]", ",[1 2]"]
DYADIC = [*SCALAR, *"⍴,,⍪⌽⊖⍉↑↑↓↓//⌿\\⌷⊂⊃≡⍳⍳∊∊⍷∪∩~⊥⊤!⍲⊣", ",[0.5]", ",[1]", "+[1]", "↑[1]", "↓[2]"]
DYALOG = {1: [*"↓⍸≠⊆"], 2: [*"⍸⊆⊃⌷"]}
TESTS = ["i=2", "2|i", "i>⍴x", "0=⍴⍴a", "3<≢z", "a≡b", "1∊z"]
CHANGES = [
    *["{0}←{1}", "{0}←{0}+{1}", "{0}←{0}×{1}", "{0}←{0},{1}", "{0}←{0},⊂{1}", "{0}←({1})⌈{0}"],
    *["{0}[i]←{1}", "{0}[1]←⊂{1}", "{0}←1↓{0}", "{0}←({1})-{0}÷2", "{0}←{0}={1}"],
    "({0} a)←({1}) {0}",
]


def function(chance, valence, dialect, depth=2):
    """A primitive, or sometimes a derived function."""
    primitives = MONADIC if valence == 1 else DYADIC
    if dialect == "dyalog":
        primitives = primitives + DYALOG[valence] * 2
    if not depth or chance.random() < 0.62:
        return chance.choice(primitives)

    def inner(valence):
        return function(chance, valence, dialect, depth - 1)

    def either():
        return chance.choice(SCALAR) if chance.random() < 0.8 else inner(2)

    f, g, h, k = inner(1), inner(2), either(), either()
    forms = {
        1: [f"{h}/", f"{h}/", f"{h}⌿", f"{h}\\", f"{h}⍀", f"{f}¨", f"{f}¨", f"{{⍵{g}{f}⍵}}¨"],
        2: [f"∘.{h}", f"{h}.{k}", f"{g}¨", f"{g}⍨", f"{h}/", f"{{⍺{g}{f}⍵}}¨"],
    }[valence]
    if dialect == "dyalog":
        forms += {
            1: [f"({f}⍤1)", f"({f}⍤0)", f"({f}⍣2)", f"(2∘({g}))", f"({f}{h}⊢)", f"({g}⌸)", "(0@1)"],
            2: [f"({g}⍤1)", f"({g}⍤0 1)", f"({g}∘({f}))", f"({g}⍥({f}))", f"({f}{h})", f"({g}⌸)"],
        }[valence]
    return chance.choice(forms)


def statement(chance, names, dialect):
    """An expression of one function or index, on `names`. The latest name is the likeliest."""
    a, b = (chance.choice(names + names[-1:] * 2) for _ in "ab")
    a = chance.choice(CONSTANTS) if chance.random() < 0.35 else a
    luck = chance.random()
    if luck < 0.4:
        return f"({function(chance, 1, dialect)} {b})"
    if luck < 0.5:
        return chance.choice([f"({b})[{a}]", f"({b})[{a};]", f"({b})[;{a}]", f"(({a})({b}))"])
    return f"(({a}) {function(chance, 2, dialect)} {b})"


def generated(chance, dialect="apl2"):
    """A listing and an example. Each step is tried as it is added, and kept if it has a value."""
    x, y = chance.choice(ARGUMENTS), chance.choice(ARGUMENTS)
    workspace = Workspace(dialect)
    lines = ["⎕IO←0"] if chance.random() < 0.15 else []
    workspace.run(" ⋄ ".join([*lines, f"x←{x}", f"y←{y}"]))
    names, wanted = ["x", "y"], chance.randint(3, 7)
    while len(names) < wanted:
        text = statement(chance, names, dialect)
        change = chance.choice([f"t[{names[0]}]←", "t[1]←", f"({text}/t)←", "(1↑t)←", "t[;2]←"])
        amends = chance.random() < 0.12
        line = f"t←{names[-1]} ⋄ {change}{chance.choice([*names, '0', '1.5'])}"
        try:
            if workspace.evaluate(f"{line} ⋄ t" if amends else text).data.size > 200:
                continue
        except ap.APLError:
            continue
        if amends or chance.random() < 0.2:
            name = f"v{len(names)}"
            lines.append(f"{line} ⋄ {name}←t" if amends else f"{name}←{text}")
            workspace.run(lines[-1])
            text = name
        names.append(text)
    listing = "\n".join(["∇z←x f y;⎕IO;t;v2;v3;v4;v5;v6", *lines, f"z←{names[-1]}", "∇"])
    return listing, f"({x}) f {y}"


def generated_loop(chance, dialect="apl2"):
    """A function that goes round a loop, and skips some of its lines on some passes."""
    while True:
        x, y = chance.choice(ARGUMENTS), chance.choice(ARGUMENTS)
        starts = ["x", "y", "0", "⍳0", "⍴x", "1", "0.5", "⊂y", "4⍴0"]
        lines = [f"{name}←{chance.choice(starts)}" for name in "abz"] + ["i←0", "L:→(n<i←i+1)/E"]
        for _ in range(chance.randint(1, 3)):
            skip = f"→({chance.choice(TESTS)})/{chance.choice('LE')}"
            if chance.random() < 0.3:
                lines.append(skip)
            target = chance.choice("abz")
            other = chance.choice([*"abzxyi", "1", "0.5", "x[i]", "⍴y"])
            line = chance.choice(CHANGES).format(target, other)
            if chance.random() >= 0.8:
                line = f"{target}←{statement(chance, [*'xyiabz'], dialect)}"
            lines.append(line)
        lines += ["→L", f"E:z←{chance.choice(['z', 'z', 'a', 'a b z', 'z,b', 'z i', 'z x'])}"]
        listing = "\n".join(["∇z←n f p;x;y;a;b;i", "(x y)←p", *lines, "∇"])
        example = f"3 f ({x})({y})"
        try:
            if Workspace(dialect).evaluate(f"{listing}\n{example}").data.size < 200:
                return listing, example
        except ap.APLError:
            continue
