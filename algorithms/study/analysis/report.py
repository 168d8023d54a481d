"""An analysis as text, as JSON, and as a table of labels."""

import itertools
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from aplish.cli.output import counted
from aplish.cli.spreadsheet import csv_bytes, csv_text

from ..agreement import Finding
from .clustering import Analysis

WIDTH = 100
LISTED = 120  # the most labels, or runs of them, that the text shows
LONG_RUN = 6
BARS = "▁▂▃▄▅▆▇█"


def as_text(a: Analysis) -> str:
    return "\n".join([*_cut(a), "", *_kmeans(a), "", *_forel(a), "", *_agreement(a)])


def as_json(a: Analysis) -> dict[str, Any]:
    fields = {
        "shape": a.s.shape,
        "split": a.split,
        "least_cko": a.curve[a.split - 1],
        "cko_curve": a.curve,
        "cuts_checked": a.cuts_checked,
        "k": a.k,
        "start": a.start,
        "kmeans_labels": a.kmeans_labels,
        "kmeans_centres": a.kmeans_centres,
        "disagreement": a.disagreement,
        "radius_range": a.scan.range,
        "radius": a.radius,
        "forel_labels": a.forel_labels,
        "forel_centres": a.forel_centres,
        "outliers": a.outliers,
        "agree": a.agree,
        "quirks": [o.quirk.value for o in a.outcomes if o.quirk],
        "unexplained": [o.function for o in a.outcomes if not o.explained],
        "inconclusive": _functions(a, Finding.INCONCLUSIVE),
    }
    return {name: np.asarray(value).tolist() for name, value in fields.items()}


def as_csv(a: Analysis, names: list[str] | None) -> bytes:
    columns: dict[str, Any] = {"row": range(1, len(a.s) + 1)}
    if names:
        columns["name"] = names
    columns.update(cut=a.cut_labels, kmeans=a.kmeans_labels)
    columns["forel"] = [""] * len(a.s) if a.forel_labels is None else a.forel_labels
    return csv_bytes(csv_text(columns, zip(*columns.values(), strict=True)))


def field(title: str, text: str) -> str:
    """An indented line of the report, folded if it is long."""
    return textwrap.fill(text, WIDTH, initial_indent=f"  {title:10}", subsequent_indent=" " * 12)


def _cut(a: Analysis) -> Iterator[str]:
    yield f"CKO: the best cut is after row {a.split}, where CKO is {a.curve[a.split - 1]:.7g}"
    # The curve is drawn as at most 60 bars, each for the least value in its stretch.
    lows = np.array([part.min() for part in np.array_split(a.curve, min(len(a.curve), 60))])
    heights = np.rint(7 * (lows - lows.min()) / (np.ptp(lows) or 1)).astype(int)
    yield field("curve", f"{''.join(BARS[h] for h in heights)}  (cuts 1 to {len(a.curve)})")


def _kmeans(a: Analysis) -> Iterator[str]:
    yield f"k-means: {counted(a.k, 'cluster')}, starting from rows {_listed(a.start)}"
    yield field("sizes", _listed(np.bincount(a.kmeans_labels, minlength=a.k + 1)[1:]))
    yield field("labels", _listed(a.kmeans_labels))
    yield field("and cut", f"they disagree on {a.disagreement} of {len(a.s)} rows")


def _forel(a: Analysis) -> Iterator[str]:
    wanted = counted(a.k, "centre")
    if a.scan.range:
        yield f"FOREL: radii from {a.scan.range[0]:.4g} to {a.scan.range[1]:.4g} give {wanted}"
    else:
        yield f"FOREL: no radius gives {wanted}; none of the {len(a.scan.counts)} tried did"
    if a.forel_centres is None or a.forel_labels is None:
        yield field("labels", "none; pass --radius to choose one")
        return
    why = "the middle" if a.radius == a.scan.radius else "as asked"
    yield field(
        "radius", f"{a.radius:.10g} ({why}) gives {counted(len(a.forel_centres), 'centre')}"
    )
    outside, *sizes = np.bincount(a.forel_labels, minlength=len(a.forel_centres) + 1)
    rest = f", and {outside} in no sphere" if outside else ""
    yield field("sizes", _listed(sizes) + rest)
    yield field("labels", _listed(a.forel_labels))
    if a.outliers:
        rows = f"{counted(len(a.outliers), 'row')} ({_listed(a.outliers)})"
        yield field(
            "outliers", f"this radius only splits off {rows} from the rest; try a smaller one"
        )


def _agreement(a: Analysis) -> Iterator[str]:
    if names := ", ".join(_functions(a, Finding.DIFFERENT)):
        yield f"Port and twin DIFFER, and no known quirk explains it: {names}"
    if names := ", ".join(_functions(a, Finding.INCONCLUSIVE)):
        yield f"Inconclusive, as the port gives no answer to hold against the twin's: {names}"
    if a.agree:
        but = ", but for APL's known quirks" if any(o.quirk for o in a.outcomes) else ""
        yield f"Port and twin agree on {', '.join(o.function for o in a.outcomes)}{but}."
    yield from (field(o.function, o.quirk.value) for o in a.outcomes if o.quirk)
    if a.cuts_checked < len(a.curve):
        sample = f"the best cut and a sample of others, {a.cuts_checked} of {len(a.curve):,}"
        yield field("CKO", f"the port's curve takes quadratic time, so it was checked at {sample}")


def _functions(a: Analysis, finding: Finding) -> list[str]:
    return [outcome.function for outcome in a.outcomes if outcome.finding is finding]


def _listed(numbers: ArrayLike) -> str:
    """The numbers, with each long run of one of them as APL would write it: `(40⍴2)`."""
    words = []
    for number, run in itertools.groupby(np.asarray(numbers).tolist()):
        length = len(list(run))
        words += [f"({length}⍴{number})"] if length >= LONG_RUN else [str(number)] * length
    more = " … (--labels and --json give them all)" if len(words) > LISTED else ""
    return " ".join(words[:LISTED]) + more
