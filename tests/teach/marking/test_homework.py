"""Whole exercises, with right ports and wrong ones. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from aplish.teach import Porting, check
from aplish.teach.marking.verdict import Grade

LINES = Path(__file__).with_name("homework.jsonl").read_text("utf-8").splitlines()
EXERCISES = {exercise["name"]: exercise for exercise in map(json.loads, LINES)}


def function_in(port, name):
    names = {}
    exec(port, names)
    return names[name]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_example_alone_tells_right_ports_from_wrong(name, monkeypatch):
    monkeypatch.setattr(Porting, "hint", lambda *_: "")  # these take the time, and decide no grade
    monkeypatch.setattr(Porting, "shrink", lambda _, arguments, fails: arguments)
    task = EXERCISES[name]
    exercise = Porting(task["listing"], task["example"], dialect=task["dialect"])
    for port in task["right"]:
        verdict = check(exercise, function_in(port, name))
        assert verdict.grade is Grade.RIGHT, verdict
    for wrong in task["wrong"]:
        grade = check(exercise, function_in(wrong["port"], name)).grade
        assert grade in (Grade.WRONG, Grade.CRASHES), wrong["why"]
