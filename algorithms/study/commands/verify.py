"""`apl-cluster verify`."""

from argparse import Namespace

from ..analysis.clustering import analyze
from ..audit import judging, verify
from . import on_table

add_options = on_table.add_options


def run(arguments: Namespace) -> int:
    draw = on_table.plotter(arguments)
    table, source = on_table.read(arguments, announce=bool(arguments.data))
    result = verify.verify(table.values)
    if draw:
        draw(analyze(table.values, start=judging.nearest_start(table.values)), source)
    if arguments.json:
        on_table.print_json(result.as_json(), table, source)
    else:
        print(result.as_text())
    return 0 if result.passed else 1
