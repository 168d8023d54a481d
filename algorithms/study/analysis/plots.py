"""The pictures of an analysis. Only this module needs matplotlib."""

import io
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from .clustering import Analysis

MOST_CURVES = 300


def picture(name: str, a: Analysis, source: str) -> bytes:
    """One of `PICTURES`, as a PNG whose corner says what the data was."""
    figure = Figure(figsize=(8, 4.2), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    PICTURES[name](axes, a)
    figure.supxlabel(source, x=0.99, ha="right", fontsize=9, color="0.35", parse_math=False)
    out = io.BytesIO()
    figure.savefig(out, format="png", metadata={"Software": None})
    return out.getvalue()


def _cko(axes: Axes, a: Analysis) -> None:
    axes.plot(np.arange(1, len(a.s)), a.curve, ".-" if len(a.s) < 100 else "-")
    axes.plot(a.split, a.curve[a.split - 1], "o", color="C3", label=f"least, after row {a.split}")
    axes.set(title="CKO for each cut", xlabel="rows before the cut", ylabel="sum of squares")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)


def _labels(axes: Axes, a: Analysis) -> None:
    rows = np.arange(1, len(a.s) + 1)
    differs = a.paired_labels != a.kmeans_labels
    axes.step(rows, a.paired_labels, where="mid", color="0.6", label="the cut")
    axes.plot(rows[~differs], a.kmeans_labels[~differs], "o", ms=4, label="k-means agrees")
    axes.plot(rows[differs], a.kmeans_labels[differs], "X", color="C3", label="k-means differs")
    title = f"The cut and k-means disagree on {a.disagreement} of {len(rows)} rows"
    axes.set(title=title, xlabel="row", ylabel="cluster", ylim=(0.5, max(a.k, 2) + 0.5))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False, ncols=3, loc="upper center")


def _radii(axes: Axes, a: Analysis) -> None:
    scan = a.scan
    axes.step(list(scan.counts), list(scan.counts.values()), where="mid")
    if scan.range:
        low, high = scan.range
        axes.axvspan(low, high, color="C2", alpha=0.2, label=f"{a.k}, from {low:.4g} to {high:.4g}")
    if a.radius is not None:
        axes.axvline(a.radius, color="C3", linestyle="--", label=f"radius {a.radius:g}")
        axes.legend(frameon=False)
    ylabel = f"centres (counted up to {scan.cap})"
    axes.set(title="FOREL's centres for each radius", xlabel="radius", ylabel=ylabel)
    axes.set_ylim(0, scan.cap + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))


def _spectra(axes: Axes, a: Analysis) -> None:
    features = np.arange(1, a.s.shape[1] + 1)
    step = math.ceil(len(a.s) / MOST_CURVES)
    style = "-" if len(features) > 1 else "o"
    halo = [withStroke(linewidth=4, foreground="white")]
    for row, label in zip(a.s[::step], a.kmeans_labels[::step], strict=True):
        axes.plot(features, row, style, color=f"C{label - 1}", linewidth=0.6, alpha=0.35)
    for i, centre in enumerate(a.kmeans_centres[:MOST_CURVES]):
        name = f"centre {i + 1}"
        axes.plot(
            features, centre, style, color=f"C{i}", lw=2, ms=12, path_effects=halo, label=name
        )
    title = "Rows by k-means cluster" + f" (one in {step} is drawn)" * (step > 1)
    axes.set(title=title, xlabel="feature", ylabel="value")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if a.k <= 10:
        axes.legend(frameon=False)


PICTURES = {
    "cko.png": _cko,
    "labels.png": _labels,
    "radii.png": _radii,
    "spectra.png": _spectra,
}
