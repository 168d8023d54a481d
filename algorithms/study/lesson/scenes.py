"""The plot of each chapter: the points, centres and spheres that its variables now stand for."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from aplish import Array
from aplish.teach.lesson import Figure, Shape

SIZE = 9  # of the plane that the points are in


class Scene:
    """A plot that changes as one of the six functions assigns its variables."""

    def __init__(self, function: str, points: list[list[float]]) -> None:
        self.function, self.points = function, points
        self.labels = [0] * len(points)  # 0 for a point in no cluster
        self.centres: list[list[float]] = []
        self.radius = 0.0

    def assigned(self, name: str, value: Array, depth: int) -> None:
        """Follow `name←value`. `depth` is the number of calls that have not yet returned."""
        match self.function, name:
            case "CKO", "k":
                self.labels = [1 if i < int(value) else 2 for i in range(len(self.points))]
            case "CKO", "m1" | "m2":
                self.centres += _rows(value)

            case "Kmean" | "Class", "m" | "M1":
                self.centres = _rows(value)
            case "Kmean" | "Class", "c" if value.rank == 1:
                self.labels = _plain(value)

            case "Forel" | "fclass" | "FClassV", "R":
                self.radius = float(value)

            # Forel is recursive. Each call moves one more sphere over the points that are left.
            case "Forel", "X":
                self.left = [self.points.index(point) for point in _rows(value)]
            case "Forel", "M":
                self.centres[depth - 1 :] = _rows(value)
            case "Forel", "r":
                for i, is_inside in zip(self.left, _plain(value), strict=True):
                    self.labels[i] = depth if is_inside else 0

            case "fclass" | "FClassV", "m" | "M" if not self.centres:
                self.centres = _rows(value)
            case "fclass" | "FClassV", "c" if value.depth > 1:
                # It holds the numbers of the points in each sphere so far.
                for label, members in enumerate(value, 1):
                    for number in _plain(members):
                        self.labels[number - 1] = self.labels[number - 1] or label

    def figure(self) -> Figure:
        caption = "Points, and centres (×)" + (" with their spheres" if self.radius else "")
        view_box = "-2.1 -9.5 12.3 11.6" if self.radius else "-0.9 -9.3 10.3 10.3"
        return Figure(caption, view_box, [*_axes(), *self._points(), *self._centres()])

    def _points(self) -> Iterator[Shape]:
        for i, ((x, y), label) in enumerate(zip(self.points, self.labels, strict=True)):
            yield Shape("circle", {"class": f"series-{label}", "cx": x, "cy": -y, "r": 0.26})
            yield Shape("text", {"x": x + 0.3, "y": -y - 0.25, "font-size": 0.8}, str(i + 1))

    def _centres(self) -> Iterator[Shape]:
        for label, (x, y) in enumerate(self.centres, 1):
            look: dict[str, str | float] = {
                "class": f"centre series-{label}",
                "style": f"transform: translate({x}px, {-y}px)",
                "stroke": "currentColor",
            }
            yield Shape("path", look | {"d": "M-.4-.4l.8.8m0-.8l-.8.8", "stroke-width": 0.16})
            if self.radius:
                tint = {"r": self.radius, "fill-opacity": 0.1, "stroke-width": 0.05}
                yield Shape("circle", look | tint)


def _axes() -> Iterator[Shape]:
    lines = "".join(f"M{i} 0V-{SIZE}M0 {-i}H{SIZE}" for i in range(SIZE + 1))
    yield Shape("path", {"class": "grid", "d": lines, "stroke-width": 0.03})
    for i in range(0, SIZE + 1, 3):
        yield Shape("text", {"x": i - 0.2, "y": 0.85, "font-size": 0.7}, str(i))
        yield Shape("text", {"x": -0.75, "y": 0.25 - i, "font-size": 0.7}, str(i))


def _plain(value: Array) -> Any:
    return np.asarray(value).tolist()


def _rows(value: Array) -> list[list[float]]:
    """The points in a vector of them, or the one that a scalar holds."""
    return [_plain(item) for item in value.items()]
