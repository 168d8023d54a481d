"""The plots of the lesson on the six: what each shows as its function runs, and how."""

import itertools
import re

import pytest

from algorithms.study import lesson
from algorithms.study.lesson import scenes
from algorithms.study.listings import function_lines
from algorithms.study.pairs import BY_APL_NAME


@pytest.fixture
def chapter(monkeypatch):
    def chapter(name):
        monkeypatch.setattr(lesson, "EXAMPLES", {name: lesson.EXAMPLES[name]})
        return next(lesson.chapters())

    return chapter


def shown(figure):
    """The points' labels as digits, the centres, and the spheres' radii."""
    looks = [shape.attributes for shape in figure.shapes]
    labels = "".join(look["class"][-1] for look in looks if "cx" in look)
    crosses = [look["style"] for look in looks if "style" in look and "d" in look]
    places = [re.findall(r"-?[\d.]+", style) for style in crosses]
    centres = [(round(float(x), 2), round(-float(y), 2)) for x, y in places]
    return labels, centres, [look["r"] for look in looks if "style" in look and "r" in look]


NONE, BOTH = "0000000", [(6, 5), (2, 2)]
# The points are (1 1)(2 1)(1 3)(4 3) and (7 5)(8 7)(6 7), with the means (2 2) and (7 6.33).
STORIES = {
    "CKO": [("1111222", []), ("1111222", [(2, 2)]), ("1111222", [(2, 2), (7, 6.33)])],
    "Class": [(NONE, [(2, 2), (7, 6)]), ("1111222", [(2, 2), (7, 6)])],
    "Kmean": [
        (NONE, [(1, 1), (2, 1)]),
        ("1212222", [(1, 1), (2, 1)]),
        ("1212222", [(1, 2), (5.4, 4.6)]),
        ("1112222", [(1, 2), (5.4, 4.6)]),
        ("1112222", [(1.33, 1.67), (6.25, 5.5)]),
        ("1111222", [(1.33, 1.67), (6.25, 5.5)]),
        ("1111222", [(2, 2), (7, 6.33)]),
    ],
    "Forel": [
        (NONE, [(1, 1)]),
        ("1110000", [(1, 1)]),
        ("1110000", [(1.33, 1.67)]),
        ("1111000", [(1.33, 1.67)]),
        ("1111000", [(2, 2)]),
        ("1111000", [(2, 2), (7, 5)]),
        ("1111222", [(2, 2), (7, 5)]),
        ("1111222", [(2, 2), (7, 6.33)]),
    ],
    "fclass": [(NONE, BOTH), ("0001111", BOTH), ("2221111", BOTH)],
    "FClassV": [(NONE, BOTH), ("0001111", BOTH), ("2221111", BOTH)],
}


@pytest.mark.parametrize("name", STORIES)
def test_the_plot_follows_the_run(name, chapter):
    told = chapter(name)
    assert (told.trouble, told.last_word) == ("", lesson.twin(name))
    states = [shown(slide.figure) for slide in told.slides]
    changes = [state for state, _ in itertools.groupby(state[:2] for state in states)]
    assert [state for state in changes if state != (NONE, [])] == STORIES[name]
    assert states[-1][2] == ([3, 3] if name in ("Forel", "fclass", "FClassV") else [])


def test_the_examples_points(chapter):
    shapes = chapter("Class").slides[0].figure.shapes
    points = [(s.attributes["cx"], -s.attributes["cy"]) for s in shapes if s.tag == "circle"]
    assert points == [(1, 1), (2, 1), (1, 3), (4, 3), (7, 5), (8, 7), (6, 7)]


def svg(shape):
    """A shape on one line, with its numbers to six digits."""
    words = (f"{k}={v:g}" if isinstance(v, float) else f"{k}={v}" for k, v in shape[1].items())
    return " ".join([shape.tag, *words, shape.text]).strip()


def test_the_drawing_has_y_upwards_and_numbers_from_1():
    scene = scenes.Scene("Forel", [[2.0, 5.0], [7.0, 3.0]])
    assert scene.figure().caption == "Points, and centres (×)"
    assert scene.figure().view_box == "-0.9 -9.3 10.3 10.3"
    scene.labels, scene.centres, scene.radius = [1, 0], [[3.0, 4.0]], 2.5
    caption, view_box, (grid, *shapes) = scene.figure()
    assert caption == "Points, and centres (×) with their spheres"
    assert view_box == "-2.1 -9.5 12.3 11.6"
    lines = "".join(f"M{i} 0V-9M0 {-i}H9" for i in range(10))
    assert svg(grid) == f"path class=grid d={lines} stroke-width=0.03"
    centre = "class=centre series-1 style=transform: translate(3.0px, -4.0px) stroke=currentColor"
    assert list(map(svg, shapes)) == [
        "text x=-0.2 y=0.85 font-size=0.7 0",
        "text x=-0.75 y=0.25 font-size=0.7 0",
        "text x=2.8 y=0.85 font-size=0.7 3",
        "text x=-0.75 y=-2.75 font-size=0.7 3",
        "text x=5.8 y=0.85 font-size=0.7 6",
        "text x=-0.75 y=-5.75 font-size=0.7 6",
        "text x=8.8 y=0.85 font-size=0.7 9",
        "text x=-0.75 y=-8.75 font-size=0.7 9",
        "circle class=series-1 cx=2 cy=-5 r=0.26",
        "text x=2.3 y=-5.25 font-size=0.8 1",
        "circle class=series-0 cx=7 cy=-3 r=0.26",
        "text x=7.3 y=-3.25 font-size=0.8 2",
        f"path {centre} d=M-.4-.4l.8.8m0-.8l-.8.8 stroke-width=0.16",
        f"circle {centre} r=2.5 fill-opacity=0.1 stroke-width=0.05",
    ]


@pytest.mark.parametrize("name", STORIES)
def test_a_chapter_ends_with_its_twin(name):
    word = lesson.twin(name)
    assert word.python.startswith(f"def {BY_APL_NAME[name].name}(")
    assert ("0÷0" in word.text) == (name == "Kmean")


def test_a_function_is_listed_with_its_numbers():
    assert function_lines("Class") == [
        "[0] c←m Class x;r",
        "[1] r←+/¨(x∘.-m)*2",
        "[2] c←(⊂[2]r)⍳¨⌊/r",
        "[3] ∇",
    ]
    with pytest.raises(KeyError):
        function_lines("Distance")
