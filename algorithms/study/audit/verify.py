"""The whole audit, as one screen or as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from aplish.cli.tables.options import spans
from aplish.teach.transcripts import CONFIRMED, Claim

from ...idiomatic import Floats
from . import handout, judging, recorded, stand_in
from .faults import POINTS, Fault, faults


class Verification(NamedTuple):
    constructed: bool  # whether the table is the stand-in
    from_print: list[Claim]
    from_data: list[Claim]
    faults: list[Fault]
    tally: recorded.Tally

    @property
    def passed(self) -> bool:
        """The handout's own mistakes do not count, because they are there whatever the data."""
        return self.tally.agree and all(
            c.verdict == CONFIRMED or self.constructed for c in self.from_data
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "claims": [claim._asdict() for claim in (*self.from_print, *self.from_data)],
            "faults": [fault._asdict() for fault in self.faults],
            "recorded": self.tally._asdict(),
            "agree": self.tally.agree,
        }

    def as_text(self) -> str:
        return "\n".join(line.rstrip() for line in self._lines())

    def _lines(self) -> Iterator[str]:
        yield _row("Decided by the print", "printed", "ours", "verdict", "")
        yield from map(_claim_row, self.from_print)
        yield ""
        if self.constructed:
            yield _row("Needs the lost s", "printed", "stand-in", "verdict", "")
        else:
            yield _row("Decided by your data", "printed", "ours", "verdict", "")
        yield from map(_claim_row, self.from_data)
        if self.constructed:
            yield f"  The stand-in is constructed. {stand_in.CAVEAT}"
        yield f"\nFaulty lines, each run with {POINTS}"
        for fault in self.faults:
            yield f"  {fault.place + ' ' + fault.what:49} {fault.call}"
            yield f"    printed   {fault.printed:37} {_by_dialect(fault)}"
            yield f"    repaired  {fault.repaired:37} {fault.repaired_gives}"
        cases, right, plain, quirks = self.tally
        yield f"\nThe port gives {right} of {cases} answers recorded from GNU APL 2.0."
        rest = f"; {cases - plain - quirks} DIFFER" * (plain + quirks < cases)
        yield f"Its twins agree on {plain} of those inputs, and {quirks} show a known quirk{rest}."


def verify(s: Floats) -> Verification:
    if s.shape != handout.SHAPE:
        turned = ", or add --transpose" * (s.shape[::-1] == handout.SHAPE)
        size = f"the handout's s is 59×200, and this table is {len(s)}×{s.shape[1]}"
        raise ValueError(f"{size}; use `apl-cluster analyze`{turned}")
    constructed = stand_in.is_stand_in(s)
    from_data = list(judging.from_data(s, constructed=constructed))
    return Verification(
        constructed, list(judging.from_print()), from_data, list(faults()), recorded.tally()
    )


def _by_dialect(fault: Fault) -> str:
    if fault.printed_gives == fault.printed_gives_in_apl2:
        return fault.printed_gives
    return f"{fault.printed_gives_in_apl2} in APL2, {fault.printed_gives} in Dyalog"


def _claim_row(claim: Claim) -> str:
    return _row(
        f"  {claim.apl}", _short(claim.printed), _short(claim.computed), claim.verdict, claim.note
    )


def _row(apl: str, printed: str, ours: str, verdict: str, note: str) -> str:
    return f"{apl:25} {printed:13} {ours:13} {verdict:12} {note}"


def _short(value: Any) -> str:
    """A claim's value, short enough for its column."""
    if not isinstance(value, list):
        return str(value)
    if len(value) > 6 and len(set(value)) == len(value):  # the rows in a sphere
        missing = spans([row for row in range(1, handout.SHAPE[0] + 1) if row not in value])
        return f"not {missing}" if missing else "all rows"
    return " ".join(map(str, value[:6])) + "…" * (len(value) > 6) or "⍳0"
