"""The options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError


def add_listing(parser: ArgumentParser) -> None:
    parser.add_argument("file", help="a file of APL, a folder of them, or - for standard input")


def add_expression(parser: ArgumentParser, summary: str) -> None:
    parser.add_argument("expression", help=summary)
    parser.add_argument("-f", "--file", help="a listing to run first, for its functions")


def add_dialect(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dialect",
        choices=["apl2", "dyalog"],
        help="which APL it is (default: told from the text)",
    )


def add_json(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"print {what} as JSON")


def add_seconds(parser: ArgumentParser, what: str, default: float) -> None:
    summary = f"the time that one {what} may take (default: {default:g})"
    parser.add_argument("--seconds", type=seconds, default=default, help=summary)


def seconds(text: str) -> float:
    if not 0 < float(text) < 10**6:
        raise ArgumentTypeError("it must be above 0 and below 1,000,000")
    return float(text)


def add_page(parser: ArgumentParser, title: str | None) -> None:
    """Where a lesson is written, and its heading."""
    parser.add_argument(
        "-o",
        "--output",
        default="lesson.html",
        metavar="FILE",
        help="the page (default: lesson.html)",
    )
    parser.add_argument("--title", default=title, help="the page's heading")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        action="append",
        default=[],
        metavar="s=table.csv",
        help="give the APL a table under a name; may be repeated",
    )
    add_table_reading(parser)


def add_table_reading(parser: ArgumentParser) -> None:
    """An option for each field of `tables.options.Options`."""
    group = parser.add_argument_group("reading a table")
    group.add_argument("--rows", metavar="2-60", help="lines of the file to use, from 1")
    group.add_argument("--columns", metavar="2-287", help="columns to use, from 1 or by name")
    group.add_argument("--transpose", action="store_true", help="the points are the columns")
    group.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the text files, as cp1252 (default: detected)"
    )
