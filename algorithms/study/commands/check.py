"""`apl-cluster check`."""

import importlib.util
import os
import tempfile
from argparse import ArgumentParser, Namespace

from aplish.cli import marks

from . import exercise


def add_options(parser: ArgumentParser) -> None:
    exercise.add_options(parser)
    marks.add_options(parser)


def run(arguments: Namespace) -> int:
    if importlib.util.find_spec("hypothesis") is None:
        raise ValueError("this needs Hypothesis: run `pip install hypothesis`, or add [check]")
    with tempfile.TemporaryDirectory() as folder:
        # Hypothesis would otherwise leave a cache in the student's folder.
        os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", folder)
        from ..exercises.checking import marker, twins_for  # only now: it imports Hypothesis

        functions = [pair.name for pair in twins_for(arguments.name)]
        return marks.report(arguments, marker(arguments.name, arguments.seconds), functions)
