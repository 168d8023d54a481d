"""NumPy modules against NumPy that was written line for line by a model, as an expert would."""

from functools import partial
from statistics import geometric_mean, median

from threadpoolctl import threadpool_limits

from aplish.teach.compare import same
from aplish.translate import to_numpy
from tests.translate.numpy.classics import CLASSICS, drawn, nodes

from .timing import heading, loaded, race, row

WORDS = {
    "name": "wordcounts",
    "dialect": "dyalog",
    "listing": "wordcounts←{{≢⍵}⌸⍵}",
    "example": "wordcounts 'to' 'be' 'or' 'not' 'to' 'be'",
    "reference": "from collections import Counter\n"
    "def wordcounts(words):\n    return list(Counter(words).values())",
    "arguments": "([f'w{i}' for i in g.integers(0, n // 2, n)],)",
    "large": 2000,
}


def classics():
    heading("Function", "Reference", "Idiomatic ÷ it", "Exact ÷ it", "Idiomatic size ÷ its")
    found = []
    for case in [*CLASSICS, WORDS]:
        write = partial(to_numpy, case["listing"], case["example"], dialect=case["dialect"])
        texts = case["reference"], write(idiomatic=True), write()
        arguments = drawn(case, case["large"])
        calls = [partial(loaded(text)[case["name"]], *arguments) for text in texts]
        assert all(same(calls[0](), call(), scale=1e6) for call in calls[1:]), case["name"]
        with threadpool_limits(1):
            theirs, *ours = race(*calls)
        found.append([*(time / theirs for time in ours), nodes(texts[1]) / nodes(texts[0])])
        row(f"`{case['name']}`", theirs, *found[-1])
    idiomatic, exact, sizes = zip(*found, strict=True)
    means = geometric_mean(idiomatic), geometric_mean(exact), median(sizes)
    row("**Geometric mean; median size**", "", *(f"**{mean:.2f}**" for mean in means))
