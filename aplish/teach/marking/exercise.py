"""What a port is marked against: the inputs, their right answers, and the hints."""

import contextlib
import copy
import functools
import pickle
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ...core.errors import APLError
from ...more.compare import leaves
from ...translate.trials.limits import TooLong, time_limit
from ...translate.trials.rounding import agrees, shaken
from .cases import Arguments, Case, Trial
from .worker import Answer, PythonFunction

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

EXAMPLES = 300  # inputs drawn from each strategy; three or more share twice as many
SECONDS = 3.0  # for one call


class Exercise:
    """A reference function, and the inputs on which to try a student's.

    The reference is called once for each input, however many students are marked. A subclass may
    override the methods from `collect` to `hint`, to have its own inputs, test of a right answer,
    and hints.
    """

    names: tuple[str, ...] = ()  # of the arguments
    ready_made: tuple[str, ...] = ()  # packages that hold the answer, and that a port may not call
    author = "The APL"  # of the expected answers

    def __init__(
        self, reference: PythonFunction, strategies: "Sequence[SearchStrategy[Arguments]]" = ()
    ) -> None:
        self.reference, self.strategies = reference, strategies
        self._pickles: dict[int, tuple[Arguments, bytes]] = {}  # by the id of the arguments
        self._known: dict[tuple[Any, ...], Any] = {}  # for `once`

    @functools.cached_property
    def cases(self) -> list[Case]:
        """The ordinary inputs and then the hard ones, each from the smallest up."""
        distinct: dict[bytes, Case] = {}
        for case in filter(None, self.collect()):
            distinct.setdefault(self.pickled(case.arguments), case)
        if not distinct:
            raise ValueError("the reference rejects every input, so there is nothing to compare")
        return sorted(distinct.values(), key=_difficulty)

    def collect(self) -> Iterable[Case | None]:
        """All the cases, in any order. None stands for an input that was rejected."""
        for strategy in self.strategies:
            from .sampling import drawn

            for arguments in drawn(strategy, min(EXAMPLES, 2 * EXAMPLES // len(self.strategies))):
                yield self.ask_once(arguments)

    def ask(self, arguments: Arguments) -> Case | None:
        """The case for these arguments. To reject them, return None or raise an APLError."""
        return Case(arguments, self.reference(*copy.deepcopy(arguments)))

    def for_port(self, arguments: Arguments) -> Arguments:
        """The arguments as the student's function takes them."""
        return arguments

    def accepts(self, case: Case, value: Any) -> bool:
        """Whether the student's `value` is a right answer."""
        rerun = functools.partial(self.once, self.rerun)
        return agrees(case.expected, value, case.arguments, rerun, unwrap=True)

    def reconsidered(self, case: Case) -> Case:
        """The case, with any hardship that is worth looking for only once a port has differed."""
        return case

    def rerun(self, arguments: Arguments, seed: int) -> Any:
        """The reference's answer when numbers have other last bits; None if it then has none."""
        with contextlib.suppress(Exception, TooLong), time_limit(SECONDS):
            return self.reference(*shaken(arguments, seed))

    def shrink(self, arguments: Arguments, fails: Callable[[Arguments], bool]) -> Arguments:
        """The simplest arguments that can be found to fail as these do."""
        from .sampling import shrunk

        found = (shrunk(strategy, fails, EXAMPLES) for strategy in self.strategies)
        simplest = next(filter(None, found), arguments)
        return min(simplest, arguments, key=lambda a: len(leaves(a)))

    def hint(self, trials: list[Trial]) -> str:
        """The mistake that would explain the student's answers to the ordinary inputs, if any."""
        return ""

    def ask_once(self, arguments: Arguments) -> Case | None:
        """As `ask`, but the case is remembered, and a rejection is always None."""
        return self.once(self._ask_or_none, arguments)

    def once(self, f: Callable[..., T], arguments: Arguments, *others: Any) -> T:
        """`f(arguments, *others)`, which is worked out for one student and kept for the rest."""
        key = f, self.pickled(arguments), others
        if key not in self._known:
            self._known[key] = f(arguments, *others)
        return cast(T, self._known[key])

    def judged(self, case: Case, answer: Answer) -> Trial:
        trial = Trial(case, answer, not answer.mishap and self.accepts(case, answer.value))
        return trial._replace(case=self.reconsidered(case)) if trial.fails else trial

    def pickled(self, arguments: Arguments) -> bytes:
        """The arguments as they are sent to a port. This is also their key in a dict."""
        if id(arguments) not in self._pickles:
            self._pickles[id(arguments)] = arguments, pickle.dumps(self.for_port(arguments))
        return self._pickles[id(arguments)][1]

    def _ask_or_none(self, arguments: Arguments) -> Case | None:
        try:
            return self.ask(arguments)
        except APLError:
            return None


def _difficulty(case: Case) -> tuple[Any, ...]:
    """A key that sorts the ordinary cases first, and within each kind the smallest."""
    return not case.is_ordinary, case.hardship or (), case.size
