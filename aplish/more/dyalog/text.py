"""The system functions on characters."""

import math
import re
from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, array, whole, wholes
from ...core.declare import primitive
from ...core.errors import APLError, require
from ...core.operators import each
from ..formatting import NUMERAL, characters, is_simple_text, string_of

CASES: dict[int, tuple[Callable[[str], str], ...]] = {  # the first that gives one letter is used
    1: (str.upper, str.title),
    -1: (lambda letter: letter.lower()[0],),
    -3: (str.casefold, str.lower),
}
ENCODINGS = {
    "UTF-8": ("utf-8", "u1"),
    "UTF-16": ("utf-16-le", "<u2"),
    "UTF-32": ("utf-32-le", "<u4"),
}


@primitive("⎕C", "⎕C 'Apl'")
def fold_case(a: Array) -> Array:
    """Fold case: the characters in a form that ignores their case. Numbers stay as they are."""
    return map_case(-3, a)


@primitive("⎕C", "1 ⎕C 'Apl'")
def map_case(case: Array, a: Array) -> Array:
    """Map case: the characters in upper case for 1, in lower for ¯1, or folded for ¯3.
    One character always gives one: `ß` stays, where `str.upper` gives `SS`.
    """
    code = whole(case)
    require(code in CASES, "DOMAIN", "the case is 1, ¯1 or ¯3")
    if a.has_parts and a.size:
        return each(map_case)(code, a)
    if not a.text:
        return a
    letters, places = np.unique(a.data, return_inverse=True)
    mapped = [_mapped(letter, code) for letter in string_of(Array(letters))]
    return Array(np.array(mapped, "U1")[places].reshape(a.data.shape), a.levels)


def _mapped(letter: str, case: int) -> str:
    return next((f(letter) for f in CASES[case] if len(f(letter)) == 1), letter)


@primitive("⎕UCS", "'UTF-8' ⎕UCS 'é'")
def ucs_encoded(encoding: Array, a: Array) -> Array:
    """Unicode encoding: text as the units of UTF-8, UTF-16 or UTF-32, or those units as text."""
    name = string_of(encoding) if is_simple_text(encoding) else ""
    require(name in ENCODINGS, "DOMAIN", "the encoding is UTF-8, UTF-16 or UTF-32")
    require(a.rank <= 1, "RANK", "a scalar or a vector is needed")
    codec, unit = ENCODINGS[name]
    try:
        if is_simple_text(a):
            return array(np.frombuffer(string_of(a).encode(codec), unit))
        units = np.array(wholes(a), np.int64)
        require((units == units.astype(unit)).all(), "DOMAIN", f"a number is no unit of {name}")
        return characters([units.astype(unit).tobytes().decode(codec)], ())
    except UnicodeError:
        raise APLError("DOMAIN ERROR", f"this is not {name}") from None


@primitive("⎕VFI", "⎕VFI '12 x ¯3.5'")
def read_numbers(a: Array) -> Array:
    """Verify and fix input: which words of the text are numbers, and their values, or else 0."""
    return _read(re.findall("[^ ]+", _line(a)))


@primitive("⎕VFI", "',' ⎕VFI '12,x,,3'")
def read_fields(separators: Array, a: Array) -> Array:
    """Verify and fix fields: the same, for the fields between separators. A blank one is 0."""
    ends = _line(separators)
    text = _line(a)
    fields = re.split(f"[{re.escape(ends)}]", text) if ends else [text]
    return _read([field.strip(" ") or "0" for field in fields] if text else [])


def _read(words: list[str]) -> Array:
    """Two vectors: which words are numbers, and their values."""
    values = [_value(word) for word in words]
    return array([[value is not None for value in values], [value or 0 for value in values]])


def _value(word: str) -> float | None:
    require(
        not re.fullmatch(f"{NUMERAL}[Jj]{NUMERAL}", word), "NONCE", "there are no complex numbers"
    )
    if not re.fullmatch(NUMERAL, word) or math.isinf(value := float(word.replace("¯", "-"))):
        return None
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _line(a: Array) -> str:
    require(a.rank <= 1, "RANK", "a scalar or a vector is needed")
    require(a.depth <= 1 and (a.text or not a.size), "DOMAIN", "text is needed")
    return string_of(a)
