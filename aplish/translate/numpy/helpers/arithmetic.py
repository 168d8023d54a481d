# mypy: allow-untyped-defs, allow-untyped-calls
"""Numbers: overflow, tolerance, and the functions that NumPy has otherwise or lacks."""

import math

import numpy as np

CT = 1e-13  # ⎕CT, the comparison tolerance


def exact(function, *arguments, **options):
    """Past 2**63 APL's integers turn into floats, where NumPy's wrap round in silence."""
    rough = function(*[np.asarray(a, float) for a in arguments], **options)
    return rough if np.any(abs(rough) >= 2**63) else function(*arguments, **options)


def fits(n, below=9 * 10**18):  # a little under 2**63
    """APL rounds a very large integer, where Python keeps every digit."""
    small = abs(n) < below if type(n) is int else n.dtype == int and (abs(n) < below).all()
    assert small, "APL would have rounded this number"
    return n


def add(a, b):
    """APL rounds integers that grow too large, which would show if most of one cancelled."""
    a, b = int(a), int(b)
    stays_huge = abs(a + b) >= 2**63 + abs(a) // 10**4  # and at most four digits cancel
    return a + b if stays_huge else fits(a) + fits(b)


def equal(a, b):
    """APL's = forgives rounding, so 0.3=0.1+0.2."""
    gap = abs(a - b)
    return (gap <= CT * abs(a)) | (gap <= CT * abs(b))


def unequal(a, b):
    """APL's ≠ is false of numbers that differ only by rounding."""
    gap = abs(a - b)
    return (gap > CT * abs(a)) & (gap > CT * abs(b))


def less(a, b):
    """APL's < is false of numbers that differ only by rounding."""
    return (b - a > CT * abs(a)) & (b - a > CT * abs(b))


def greater(a, b):
    """APL's > is false of numbers that differ only by rounding."""
    return (a - b > CT * abs(a)) & (a - b > CT * abs(b))


def at_most(a, b):
    """APL's ≤ is also true of numbers that differ only by rounding."""
    return (a - b <= CT * abs(a)) | (a - b <= CT * abs(b))


def at_least(a, b):
    """APL's ≥ is also true of numbers that differ only by rounding."""
    return (b - a <= CT * abs(a)) | (b - a <= CT * abs(b))


def match(a, b):
    """APL's ≡ forgives rounding, as its = does."""
    return np.shape(a) == np.shape(b) and bool(np.all(equal(a, b)))


def index_near(items, wanted):
    """APL's ⍳ forgives rounding, so each wanted number is tried against the few that are near."""
    values, firsts = np.unique(items, return_index=True)
    near = np.searchsorted(values, wanted - 2 * CT * abs(wanted))
    stop = np.searchsorted(values, wanted + 2 * CT * abs(wanted), side="right")
    found = np.full(wanted.shape, len(items))
    for step in range(np.max(stop - near, initial=0)):
        i = np.minimum(near + step, len(values) - 1)
        found = np.where(equal(values[i], wanted), np.minimum(found, firsts[i]), found)
    return found


def rounded(x):
    """The nearest integers. np.rint gives floats."""
    if isinstance(x, float) and abs(x) < 2**53:
        return round(x)
    assert np.all(abs(x) < 2**53), "too large to be exact integers"
    return np.rint(x).astype(int)


def floor(x):
    """APL's ⌊ counts a hair below a whole number as that number."""
    n = rounded(x)
    return n - (n - x > CT)


def ceiling(x):
    """APL's ⌈ counts a hair above a whole number as that number."""
    n = rounded(x)
    return n + (x - n > CT)


def round_down(x):
    """Dyalog's ⌊ counts a number that is nearly a whole one, in proportion, as that one."""
    n = rounded(x)
    return n - ((n - x > CT) & (n - x > CT * abs(x)))


def round_up(x):
    """Dyalog's ⌈ counts a number that is nearly a whole one, in proportion, as that one."""
    n = rounded(x)
    return n + ((x - n > CT) & (x - n > CT * abs(x)))


def divide(a, b):
    """APL's 0÷0 is 1, where NumPy's is nan."""
    both = (a == 0) & (b == 0)
    return (a + both) / (b + both)


def quotient(a, b):
    """Under Dyalog's ⎕DIV←1, anything over 0 is 0."""
    return a * (b != 0) / (b + (b == 0))


def logarithm(base, x):
    """APL's x⍟x is 1 for every x, even one that has no logarithm."""
    same = base == x
    return np.log(np.where(same, 2, x)) / np.log(np.where(same, 2, base))


def modulo(b, a):
    """APL's 0|b is b, which b % 0 is not."""
    return b % (a + (a == 0)) + b * (a == 0)


def residue(a, b):
    """APL's a|b is b % a, except that 0|b is b, and that what is nearly a multiple leaves 0."""
    if isinstance(a + b, float) and a and a % 1 == b % 1 == 0 and abs(b) < 2**53:
        return float(b % a)
    assert not np.count_nonzero((abs(b) >= 2**53) & (abs(b) < 2**63)), "it may have been rounded"
    rest = b % (a + (a == 0))
    nearly = equal(b - rest, b) | equal(b - rest + a, b) | equal(rest, a)
    return np.where(a == 0, b, np.where(nearly & ((a % 1 != 0) | (b % 1 != 0)), 0.0, rest))[()]


def lcm(a, b):
    """APL's ∧ keeps the sign of the product, which np.lcm drops."""
    return exact(np.multiply, a // np.maximum(np.gcd(a, b), 1), b)


def factorial(x):
    """APL's ! is the gamma function of one more, so it takes fractions."""
    return np.vectorize(math.gamma, [float])(x + 1)[()]


def factorials(n):
    """APL's ! gives integers while they fit, and then floats."""
    each = np.asarray(np.vectorize(math.factorial, [object])(n))
    return each.astype(int if np.all(n <= 20) else float)[()]


def choose(n, k):
    """APL's k!n is math.comb(n, k), but it takes negative numbers too."""

    def one(n, k):
        k = k if k >= 0 or n >= 0 else n - k
        return 0 if k < 0 else math.comb(n, k) if n >= 0 else (-1) ** k * math.comb(k - n - 1, k)

    each = np.asarray(np.vectorize(one, [object])(n, k))
    return each.astype(int if np.all(abs(each) < 2**63) else float)[()]


def binomial(k, n):
    """APL's k!n takes fractions. It is 0 where a factorial that it divides by is infinite."""
    finite = ((k >= 0) | (k % 1 != 0)) & ((n >= k) | ((n - k) % 1 != 0))
    return finite * factorial(n) / factorial(k * finite) / factorial((n - k) * finite)


def circle(number, x):
    """APL's ○ picks a function by its number."""
    names = ["", "sin", "cos", "tan", "", "sinh", "cosh", "tanh"]

    def one(number, x):
        name = names[abs(number)]
        if name:
            return getattr(np, name if number > 0 else "arc" + name)(x)
        root = np.sqrt({0: 1 - x * x, 4: 1 + x * x, -4: x * x - 1}[number])
        return root * np.sign(x) if number < 0 else root

    return np.vectorize(one, [float])(number, x)[()]


def decode(radices, digits):
    """APL's ⊥ is Horner's rule, with a radix for each digit. Either may be a single one."""
    radices, digits = np.atleast_1d(radices, digits)
    count = len(digits) if radices.shape[-1] == 1 else radices.shape[-1]
    total = np.zeros(radices.shape[:-1] + digits.shape[1:], np.result_type(radices, digits))
    for i in range(count):
        radix = radices[..., i % radices.shape[-1]][(..., *[None] * (digits.ndim - 1))]
        total = total * radix + digits[i % len(digits)]
    return total[()]


def encode(radices, n):
    """APL's ⊤ gives the digits down the first axis. A radix of 0 takes all that is left."""
    digits = np.zeros((len(radices), *np.shape(n)), int)
    for i, radix in reversed(list(enumerate(radices))):
        n, digits[i] = np.divmod(n, radix) if radix else (0, n)
    return digits


def in_base(base, n):
    """Dyalog's ⊥⍣¯1 gives as many digits as the largest number needs."""
    count = 0
    while int(base) ** count <= np.max(n, initial=0) and base > 1:
        count += 1
    return encode([base] * count, n)


def encode_fractions(radices, n):
    """APL's ⊤ gives the digits down the first axis. A radix of 0 takes all that is left."""
    digits = np.zeros((len(radices), *np.shape(n)))
    for i, radix in reversed(list(enumerate(radices))):
        digits[i] = residue(radix, n)
        n = np.rint((n - digits[i]) / (radix or 1))
    return digits
