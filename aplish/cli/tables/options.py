"""What a user can tell the table reader, and the record of what the reader set aside."""

import collections
import re
import sys
from argparse import Namespace
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ..files import FileError
from .sheet import shown


class Choice:
    """The rows or the columns that the user has chosen, and those that are set aside.

    They count from 1, and are written like `2-287`, `1,3,5-7` or `2-`. Any other part is a name.
    """

    def __init__(self, noun: str, text: str | None) -> None:
        self.noun, self.given = noun, text is not None
        self.spans: list[tuple[int, int]] = []
        self.names: list[str] = []
        self.aside: dict[str, list[int]] = collections.defaultdict(list)  # by the reason
        for part in [] if text is None else text.split(","):
            found = re.fullmatch(r"([0-9]{0,9}) *(?:([-–]) *([0-9]{0,9}))?", part.strip())
            if not found:
                self.names.append(part.strip())
                continue
            first = int(found[1] or 0)
            last = int(found[3] or sys.maxsize) if found[2] else first
            if not 1 <= first <= last:
                raise FileError(f"{text!r} is not a range such as 2-287, 1,3,5-7 or 2-")
            self.spans.append((first, last))

    def __contains__(self, number: int) -> bool:
        return not self.given or any(first <= number <= last for first, last in self.spans)

    def spelt_out(self) -> set[int]:
        """The numbers that the user wrote, such as 2 and 9 for `2-9`.

        The user must have looked at those rows or columns, so the reader does not question them.
        """
        return {number for span in self.spans for number in span} - {sys.maxsize}

    def check(self, count: int) -> None:
        """Refuse a choice that goes past the `count` rows or columns of the file."""
        nouns = f"{self.noun}s"
        if self.names:
            raise FileError(f"--{nouns}: {shown(self.names[0])} is not a range such as 2-287")
        highest = max(self.spelt_out(), default=0)
        if highest > count:
            raise FileError(f"--{nouns} asks for number {highest}, but there are {count} {nouns}")

    def takes(self, number: int, hidden: Container[int] = ()) -> bool:
        """Whether a row or column is to be read. If not, it is set aside."""
        if number not in self:
            self.aside[f"not in --{self.noun}s"].append(number)
        elif number in hidden and number not in self.spelt_out():
            self.aside["hidden"].append(number)
        else:
            return True
        return False

    def account(self) -> Iterator[str]:
        """What was set aside, in phrases such as "rows 1-2 (comment)"."""
        for reason, numbers in self.aside.items():
            if numbers:
                yield f"{self.noun}{'s' * (len(numbers) > 1)} {spans(numbers)} ({reason})"


class Options(NamedTuple):
    """`rows` and `columns` count as in the file, before `transpose`."""

    rows: str | None = None
    columns: str | None = None
    transpose: bool = False
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, arguments: Namespace) -> "Options":
        """The options that `cli.options.add_table_reading` has declared."""
        return cls(*(getattr(arguments, name) for name in cls._fields))


def runs(numbers: Iterable[int], spelt_out: Container[int] = ()) -> list[str]:
    """Increasing numbers as ranges: 1, 2, 3 and 5 give "1-3" and "5".

    A number in `spelt_out` is never hidden inside a range, but starts or ends one.
    """
    found: list[list[int]] = []  # each is [first] or [first, last]
    for number in numbers:
        follows = found and found[-1][-1] == number - 1
        if follows and (len(found[-1]) == 1 or number - 1 not in spelt_out):
            found[-1][1:] = [number]
        else:
            found.append([number])
    return ["-".join(map(str, run)) for run in found]


def spans(numbers: list[int]) -> str:
    """Increasing numbers as text for a message, such as "1-3,5". A long list is cut short."""
    found = runs(numbers)
    return ",".join(found[:8]) + ",…" * (len(found) > 8)
