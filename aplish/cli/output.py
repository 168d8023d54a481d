"""Small things that many commands print: notes, JSON, counts and progress bars."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def tell(message: object) -> None:
    """Print on standard error, apart from the command's result."""
    print(message, file=sys.stderr)


def note(*remarks: str) -> None:
    for remark in remarks:
        tell(f"note: {remark}")


def json_text(value: object) -> str:
    import json

    return json.dumps(value, ensure_ascii=False)


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2 rows"."""
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def progress(items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """`items`, with a bar on a terminal if they take more than a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, what, total, leave=False, delay=1)
