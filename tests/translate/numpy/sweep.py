"""Small APL functions, each written as NumPy for several kinds of argument, and run on them all.

The functions are in `sweep.txt`. Wherever APL gives a value, the module must give the same. The
few that are refused, or that raise on some calls, are listed in `sweep_declined.txt`. After a
change to the writer, run `python -m tests.translate.numpy.sweep` to write that list again, and
read the difference.
"""

import contextlib
import functools
import itertools
import re
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np

from aplish import APLError
from aplish.teach.compare import same
from aplish.translate import evaluate, load
from aplish.translate.numpy import NumPyModule
from aplish.translate.numpy.checking import _held_as, as_python
from aplish.translate.numpy.known.forms import Length
from aplish.translate.numpy.write.functions import Functions
from aplish.translate.program import Program
from tests.support import loaded

TABLE = Path(__file__).with_name("sweep.txt")
DECLINED = Path(__file__).with_name("sweep_declined.txt")
RAISED = (AssertionError, ArithmeticError, IndexError, TypeError, ValueError)

# The values of one kind share a rank, a nesting and a type. They differ in the ways that rules can
# go wrong: signs, zeros, ties, near ties and lengths. The first that APL accepts is the example.
KINDS = {
    "int": "2 | ¯3 | 0 | 1 | ¯1 | 6",
    "negative": "¯2 | 3 | 0 | ¯6",
    "large": "7 | 2 | 0 | ¯5",
    "index": "2 | 1 | 0 | 3",
    "float": "2.5 | ¯0.75 | 0 | 3 | 3+4E¯15",
    "char": "'b' | 'z'",
    "bools": "1 0 1 1 | 0 1 1 0 | 0 0 0 0 | 0 0 1 1 1 0 | ,1 | ⍬",
    "ints": "3 ¯1 4 ¯1 | 0 2 0 ¯6 | 3 2 5 1 | 7 2 2 | ,4 | ⍬",
    "counts": "2 0 3 1 | 1 1 0 2 | ,2 | ⍬",
    "indices": "3 1 2 | 2 2 | 1 0 | ,1 | ⍬",
    "pair": "2 3 | 1 2 | ¯1 2 | 3 ¯2 | 0 1",
    "floats": "0.5 ¯1.25 3 0.5 | 0 2.5 0 ¯4 | (3+4E¯15),1.5,(3-4E¯15),0.25 | 0.1 0.3 0.2 | ⍬",
    "huge": "(2*62) 5 (2*62) ¯3 | 3 ¯1 4 2 | (-2*62),(1+2*53),(2*53),1",
    "text": "'abca' | 'cb b' | 'ca' | ,'b' | ''",
    "mask": "3 4⍴1 0 1 1 0 | 3 4⍴0 1 1 | 4 2⍴0 0 1 1 1 | 0 4⍴0",
    "table": "3 4⍴3 ¯1 4 2 5 ¯9 2 | 3 4⍴2 7 1 | 4 3⍴2 0 1 2 0 1 2 | 0 4⍴0",
    "matrix": "3 4⍴0.5 2 ¯1 4 2.25 | 4 3⍴3,(3+4E¯15),1.5 7 | 4 2⍴0.25 1 ¯2 | 2 0⍴0",
    "page": "3 4⍴'abcab' | 2 3⍴'ca' | 0 4⍴''",
    "cube": "2 3 4⍴3 ¯1 4 1 5 9 2 | 3 4 2⍴2 7 1 8 0",
    "rows": "(1 2 6)(3 ¯4 3)(1 2 6)(0 5 2) | (3 ¯4 3)(2 1 1)(5 5 1) | (2 1)(0 3) | 0⍴⊂1 2 3",
    "points": "(0.5 1)(2 2)(3 ¯1)(0.5 1) | (3 1.5)((3+4E¯15),1.5)(2 2)",
    "grid": "2 3⍴(1 2)(3 ¯4)(0 5)(7 1) | 3 2⍴(1 2 3)(6 5 4)(0 1 0)",
    "tables": "(2 3⍴⍳6)(2 3⍴3 ¯1 4 1)(2 3⍴⍳6) | (3 2⍴2 7 1)(3 2⍴0 5)",
    "boxed": "⊂3 ¯4 3 | ⊂2 1",
    "ragged": "(1 2)(3 ¯4 3)(,5)(1 2) | (2 2)(1 0 7)(,3)(4 1) | (3 ¯4 3)(⍬)(1 2)",
    "words": "'ab' 'cde' 'ab' 'ba' | 'cde' '' 'xy'",
    "letters": "'ab' 'c' 'de' | 'x' 'ab'",
    "record": "2 (3 ¯1 4) 0.5 | ¯1 (5 2) 2.5",
}


class Row(NamedTuple):
    """APL with «alternatives» in it, and the kinds to try for each of its arguments."""

    place: str
    dialect: str
    apl: str
    kinds: list[list[str]]

    def texts(self):
        parts = re.split("[«»]", self.apl)
        choices = [part.split() if i % 2 else [part] for i, part in enumerate(parts)]
        return map("".join, itertools.product(*choices))


def rows():
    dialect, lines = "apl2", []
    for number, line in enumerate(TABLE.read_text("utf-8").splitlines(), 1):
        apl, mark, kinds = line.partition("⍝")
        if line.startswith("## "):
            dialect = "dyalog" if "Dyalog" in line else "apl2"
        elif line and not line.startswith("#"):
            lines.append(apl.rstrip())
            if mark:
                sides = [re.findall(r"\[.*?\]|\w+", side) for side in kinds.split(";")]
                yield Row(f"line {number}", dialect, "\n".join(lines), sides)
                lines = []


@functools.cache
def values_of(kind):
    sources = kind[1:-1] if kind.startswith("[") else KINDS[kind]
    return [evaluate(source, dialect="apl2") for source in sources.split(" | ")]


def listing_of(text, call):
    """A listing stays as it is. An expression, or some lines, become the body of `f`."""
    if "∇" in text or "f←" in text:
        return text
    body = text if "z←" in text else f"z←{text}"
    settings = [name for name in ("⎕IO", "⎕CT") if name in text]
    return "\n".join([";".join([f"∇z←{call}", *"tuvijn", *settings]), body, "∇"])


def declined(row):
    """Try a row. For each module that does not answer every call, give its title and the reason."""
    call, names = ("a f b", "ab") if len(row.kinds) == 2 else ("f b", "b")
    for text in row.texts():
        listing = listing_of(text, call)
        program = Program.of(listing, call, dialect=row.dialect)
        in_apl = load(listing, dialect=row.dialect).f
        for kinds in itertools.product(*row.kinds):
            title = title_of(row, text, kinds)
            answers = list(answers_of(in_apl, kinds))
            assert answers, f"APL gives no value for {title}"
            try:
                module = written(program, call, dict(zip(names, answers[0][0], strict=True)))
            except APLError as refusal:
                yield title, refusal.reason
                continue
            if count := times_raised(module, answers):
                yield title, f"raises on {count} of {len(answers)}"


def written(program, call, example):
    """The module, for the example's kinds alone. To ask if others would do takes as long again."""
    with mock.patch.object(Functions, "accepted", lambda self, version: version.arguments):
        return whole(NumPyModule(program, call, example))


def whole(module):
    for _, error in module.refusals:
        raise error
    return module


def idiomatic_answers(row, declined):
    """APL's answers beside the idiomatic module's, with every condition enforced.

    If they are the same, the conditions are all that stands between that module and the APL. It
    must answer every call of the example's kinds, unless the exact module has `declined` some.
    """
    call, names = ("a f b", "ab") if len(row.kinds) == 2 else ("f b", "b")
    for text, kinds in itertools.product(row.texts(), itertools.product(*row.kinds)):
        listing = listing_of(text, call)
        program = Program.of(listing, call, dialect=row.dialect)
        answers = list(answers_of(load(listing, dialect=row.dialect).f, kinds))
        example = dict(zip(names, answers[0][0], strict=True))
        excused = (APLError, *RAISED) if title_of(row, text, kinds) in declined else ()
        with contextlib.suppress(*excused):
            module = whole(NumPyModule(program, call, example, idiomatic=True))
            while module.assumed:
                module.write({*module.enforced, *module.assumed})
            (version,) = module.called_by_example
            f = loaded(module.text)["f"]
            for arguments, expected in answers:
                pairs = list(zip(arguments, version.arguments, strict=True))
                if all(fits(*pair, {}) for pair in pairs):
                    yield expected, f(*(_held_as(*pair, True) for pair in pairs)), module.text


def title_of(row, text, kinds):
    return f"{row.dialect}: {text.replace(chr(10), ' ⋄ ')} ⍝ {' ; '.join(kinds)}"


def answers_of(in_apl, kinds):
    """Each choice of arguments that APL gives a value for, with that value."""
    for arguments in itertools.product(*map(values_of, kinds)):
        try:
            yield arguments, in_apl(*arguments)
        except APLError:
            continue


def times_raised(module, answers):
    """On how many calls the module raises. On the others it must be right."""
    (version,) = module.called_by_example
    f, count = loaded(module.text)["f"], 0
    for arguments, expected in answers:
        given = list(map(as_python, arguments, version.arguments))
        try:
            actual = f(*given)
        except RAISED:
            count += 1
            continue
        assert same(expected, actual, scale=100), (arguments, expected, actual, module.text)
        assert all(map(same, arguments, given)), ("it changed its arguments", module.text)
        lengths = {}
        if all(fits(*pair, lengths) for pair in zip(arguments, version.arguments, strict=True)):
            assert fits(expected, version.result, lengths), (arguments, expected, version.result)
            assert is_held_as(actual, version.result), (actual, version.result, module.text)
    return count


def fits(array, form, lengths):
    """Whether what the writer believes of a value is true: its shape, its nesting and its range.

    A rule that believes wrongly may give the right value itself, and mislead the next rule.
    """
    if form.either:
        return any(fits(array, choice, dict(lengths)) for choice in form.either)
    if array.rank != form.rank:
        return False
    for actual, believed in zip(array.shape, form.shape, strict=True):
        believed = lengths.setdefault(believed, actual) if type(believed) is Length else believed
        if believed not in (None, actual):
            return False
    if not array.size or form.kind is list:
        return True
    if not form.simple:
        forms = form.parts or itertools.repeat(form.item)
        return all(map(fits, array.items(), forms, itertools.repeat(lengths)))
    if array.ragged or array.depth > 1 or array.text != (form.kind is str):
        return False
    return array.text or form.low <= array.data.min().item() <= array.data.max().item() <= form.high


def is_held_as(value, form):
    """Whether a module's value has the type that the next rule would count on."""
    if not form.regular:
        return True
    leaf = form.leaf
    may_be_float = leaf.kind is int and max(-leaf.low, leaf.high) >= 2**63
    if form.scalar:
        return type(value) is leaf.kind or (may_be_float and type(value) is float)
    kinds = {bool: "b", int: "if" if may_be_float else "i", float: "f", str: "U"}[leaf.kind]
    return type(value) is np.ndarray and value.dtype.kind in kinds and value.ndim == len(form.axes)


def on_record():
    lines = DECLINED.read_text("utf-8").splitlines()
    return {title: reason.strip() for title, reason in zip(lines[::2], lines[1::2], strict=True)}


if __name__ == "__main__":
    found = [f"{title}\n    {reason}\n" for row in rows() for title, reason in declined(row)]
    DECLINED.write_text("".join(found), "utf-8")
