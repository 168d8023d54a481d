"""The `aplish` command."""

import argparse
import contextvars
import os
import re
import sys
from collections.abc import Sequence

from ..core.arrays import Array, Value
from ..core.errors import APLError
from ..more.display import RENDER, to_json
from ..translate.choosing import hint_for
from ..translate.port.module import Translation
from ..translate.program import Program
from ..translate.read.tokens import NAME, PLAIN
from ..translate.review import review
from ..translate.run.workspace import Workspace
from . import check, lesson, numpy, verify
from .shared import (
    Parser,
    add_command,
    add_dialect,
    check_output,
    listing_encoding,
    read_program,
    run_command,
    write_whole,
)
from .tables.options import Options


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    # An expression such as -⍳3 is not an option.
    words = [f" {w}" if re.match(r"-(?!$|[hfo]$|-$|-[a-z]{2})", w) else w for w in words]
    arguments = _parser().parse_args(words)
    return run_command("aplish", lambda: contextvars.copy_context().run(_command, arguments))


def _parser() -> Parser:
    parser = Parser(
        prog="aplish",
        description="Carry APL2 or Dyalog APL into Python, and know that it is right.",
    )
    parser.set_defaults(json=False, data=[], expression=None, output=None)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    translate = add_command(commands, "translate", "print a listing as a Python module")
    translate.add_argument("file", help="APL text, or - for standard input")
    translate.add_argument("-o", "--output", metavar="FILE", help="write the module to a file")
    numpy.add_to(translate)

    run = add_command(commands, "run", "translate a listing and run it")
    run.add_argument("file", help="APL text, or - for standard input")
    run.add_argument("expression", nargs="?", help="APL to run after it, such as a call")

    evaluate = add_command(commands, "eval", "print the value of an expression")
    trace = add_command(commands, "trace", "show each step of an expression, or of a listing")
    replay = add_command(commands, "verify", "replay printed APL, and judge each output")
    verify.add_to(replay)
    ports = add_command(commands, "check", "test hand-written Python against a listing")
    exercise = add_command(commands, "exercise", "print a starter file for a port")
    check.add_to(ports, exercise)
    book = add_command(commands, "phrasebook", "list each glyph with its Python and its NumPy")
    book.add_argument("glyph", nargs="?", help="show just this glyph, or this primitive")
    page = add_command(commands, "lesson", "write a page that steps through a call")
    lesson.add_to(page)
    for command in (evaluate, trace):
        command.add_argument("expression", help="APL" + ", or a listing" * (command is trace))
        command.add_argument("-f", "--file", help="a listing to run first, for its functions")
    for command in (translate, run, evaluate, trace):
        add_dialect(command)
    for command in (run, evaluate):
        command.add_argument("--json", action="store_true", help="print each value as JSON")
    for command in (translate, run, evaluate, trace, replay, ports, exercise, page):
        command.add_argument(
            "--data",
            action="append",
            default=[],
            metavar="s=table.csv",
            help="give the APL a table under a name; may be repeated",
        )
        Options.add_to(command)
    return parser


def _command(arguments: argparse.Namespace) -> int:
    if arguments.command == "phrasebook":
        from ..teach.phrasebook import about, phrasebook

        print(about(arguments.glyph) if arguments.glyph else phrasebook(), end="")
        return 0
    if arguments.command in ("check", "exercise"):
        return check.run(arguments, _tables(arguments))
    if arguments.command == "verify":
        return verify.run(arguments, _tables(arguments))
    if arguments.command == "lesson":
        return lesson.run(arguments, _tables(arguments))
    if arguments.command == "trace" and not arguments.file and os.path.isfile(arguments.expression):
        arguments.file, arguments.expression = arguments.expression, None
    if arguments.output:
        check_output(arguments.output, [arguments.file])
    program, status = None, 2  # until the text has been translated
    try:
        program = read_program(
            arguments.file, arguments.expression, arguments.dialect, listing_encoding(arguments)
        )
        tables = _tables(arguments)
        if arguments.command in ("translate", "run"):
            for remark in review(program, tables):
                print(f"note: {remark}", file=sys.stderr)
        status = 1
        _carry_out(arguments, program, tables)
    except APLError as error:
        if arguments.json:
            print(_json({"error": error.name}))
        sys.stdout.flush()
        print(error, file=sys.stderr)
        if program and (hint := hint_for(error, program)):
            print(f"note: {hint}", file=sys.stderr)
        return status
    return 0


def _carry_out(arguments: argparse.Namespace, program: Program, tables: dict[str, Value]) -> None:
    if arguments.command == "translate":
        if arguments.expression is None:
            text = Translation(program).text
        else:
            text = numpy.checked_text(program, arguments.expression, tables)
        if arguments.output:
            write_whole(arguments.output, text.encode())
        else:
            print(text, end="")
    elif arguments.command == "trace":
        from ..teach.tracer import trace

        trace(program, tables)
    else:
        if arguments.json:
            RENDER.set(_recorded_form)
        workspace = Workspace(program.dialect)
        workspace.update(tables)
        workspace.run(program)


def _tables(arguments: argparse.Namespace) -> dict[str, Value]:
    tables: dict[str, Value] = {}
    for binding in arguments.data:
        from .tables.reader import read_table

        name, _, path = binding.partition("=")
        name = name.translate(PLAIN)
        if not path or not re.fullmatch(NAME, name) or name in tables:
            raise ValueError(
                f"--data takes a new name and a file, as in s=table.csv, not {binding}"
            )
        table = read_table(path, Options.of(arguments))
        print(table.summary(path), file=sys.stderr)
        tables[name] = table.values
    return tables


def _recorded_form(a: Array) -> str:
    return _json(to_json(a))


def _json(value: object) -> str:
    import json

    return json.dumps(value, ensure_ascii=False)
