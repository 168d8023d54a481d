"""`apl-cluster analyze`."""

from argparse import ArgumentParser, Namespace

from aplish.cli.files import check_output, write_whole

from ..analysis import report
from ..analysis.clustering import analyze
from ..audit import stand_in
from . import on_table


def add_options(parser: ArgumentParser) -> None:
    on_table.add_options(parser)
    parser.add_argument("--k", type=int, help="the number of clusters (default: 2)")
    parser.add_argument(
        "--start", type=rows, metavar="1,15", help="the rows that k-means starts from"
    )
    parser.add_argument("--seed", type=int, help="⎕RL for the random start (default: 16807)")
    parser.add_argument("--radius", type=float, help="FOREL's radius, instead of the scan's")
    parser.add_argument("--labels", metavar="FILE", help="write each row's labels as CSV")


def rows(text: str) -> list[int]:
    """The numbers in "1,15". If there are none, `int` raises the error that argparse reports."""
    return [int(number) for number in text.replace(",", " ").split() or [text]]


def run(arguments: Namespace) -> int:
    draw = on_table.plotter(arguments)
    if arguments.labels:
        check_output(arguments.labels, arguments.data)
    table, source = on_table.read(arguments)
    start = arguments.start
    if arguments.data is None and arguments.k in (None, 2) and arguments.seed is None:
        start = start or stand_in.START  # so that the handout's labels come out
    result = analyze(table.values, arguments.k, start, arguments.seed, arguments.radius)
    if arguments.labels:
        write_whole(arguments.labels, report.as_csv(result, table.names))
    if draw:
        draw(result, source)
    if arguments.json:
        on_table.print_json(report.as_json(result), table, source)
    else:
        print(report.as_text(result))
    return 0 if result.agree else 1
