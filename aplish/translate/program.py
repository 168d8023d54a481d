"""The pipeline: the stages that take APL text to a `Program`, ready for a writer or the runner."""

from __future__ import annotations

import functools
import itertools
from collections import ChainMap
from collections.abc import Callable, Sequence
from pathlib import Path

from ..core.errors import APLError
from .choosing import Choice, Chooser
from .dialects.apl2 import APL2
from .dialects.dialect import Dialect
from .dialects.dyalog import DIVISIONS
from .ir import steps
from .ir.clashes import clashes_in
from .ir.flow import Routine
from .ir.hiding import borrow_outer_values
from .ir.scopes import Effects, Scopes
from .lower import top_level
from .lower.lowering import BASE_WORK, WORK_PER_TOKEN, Survey
from .parse import names
from .parse.load_order import functions_first, in_order_of_need
from .parse.names import Role, Scope
from .parse.namespaces import resolved, sign_of_namespaces
from .parse.own_settings import OwnSettings
from .parse.setting_values import with_switches
from .parse.spaces import Namespaces, Placed
from .parse.tacit_names import find_tacit_functions
from .read.files import Listing
from .read.listing import Definition, Part, read_listing, tokens_of, with_late_clears_refused
from .read.source import DyalogOnly, Line, Span
from .read.tokens import Token


def stages() -> list[Callable[[Program], None]]:
    """What is done to a text, in order, once it is lines of tokens and has a dialect."""
    return [
        resolve_namespaces,  # give each name the prefix of its namespace
        find_roles,  # learn which names are functions and operators
        arrange_parts,  # put the lines in the order in which they run
        keep_settings_apart,  # give each function the ⎕IO and the like of its namespace
        survey_text,  # learn what else one line needs to know of the others
        parse_and_lower,  # tokens → tree → steps, in a flow of ifs and loops
        follow_division_method,  # make ÷ obey ⎕DIV
        find_scopes,  # learn which names each function reads, writes and calls
        borrow_outer_names,  # let a dfn see an outer name until its own local is assigned
        refuse_clashes,  # refuse a call that would change the meaning of its callee
    ]


class Program:
    """A text, taken through the `stages`.

    A workspace also gives what it knows from its inputs so far, and the `earlier` definitions
    that must be translated again with this text.
    """

    # The stages fill these in, in this order.
    namespaces: Namespaces
    placed: Placed  # the definitions and lines, each with its namespace
    roles: ChainMap[str, Role]  # of the functions and operators: this text's, then those known
    parts: list[Part]  # the definitions and lines, in the order in which they run
    texts: dict[tuple[str, Line], Part]  # the text of each definition, by its name and line
    to_lower: tuple[Sequence[Part], Sequence[Part]]  # `parts`, and the earlier definitions
    wrappers: dict[Span, list[Token]]  # as in `OwnSettings`
    sets_origin: bool  # whether ⎕IO may be assigned
    sets_division: bool  # whether ⎕DIV may be assigned
    survey: Survey
    main: Routine  # the text itself, in order, with a Define step wherever a function stands
    final_dialect: Dialect  # with the ⎕ML that `main` leaves in force
    earlier: Routine  # as `main`, for the earlier definitions
    functions: list[Routine]  # all that those two define, named or not
    scopes: Scopes

    def __init__(
        self,
        parts: Sequence[Part],
        dialect: Dialect = APL2,
        earlier: Sequence[Part] = (),
        known: Known | None = None,
    ) -> None:
        self.given_parts, self.earlier_parts = parts, earlier
        self.dialect = dialect
        self.known = known or Known()
        self.notes: list[str] = []  # on how the dialect was chosen
        self.may_be_dyalog = False  # whether it is read as APL2 only because nothing says Dyalog
        for stage in stages():
            stage(self)

    @classmethod
    def read(cls, *texts: str, dialect: Choice = None) -> Program:
        """The program of texts that follow one another. It may have `refusals`."""
        parts = read_listing(*texts)
        return Chooser(dialect).translate(parts, functools.partial(cls, parts))

    @classmethod
    def of(cls, source: str | Path, *texts: str, dialect: Choice = None) -> Program:
        """As `read`, but any error is raised. The first text may be a file or a folder."""
        listing = Listing(source)
        return cls.read(listing.text, *texts, dialect=dialect or listing.dialect).checked()

    @property
    def effects(self) -> Effects:
        """The global names that a run may read, write and call, through its functions too."""
        return self.scopes.effects(self.main.contents)

    @property
    def contents(self) -> list[steps.Step | steps.Function]:
        """Every step and function, outside functions and in them."""
        return [part for f in (self.main, *self.functions) for part in f.contents]

    @property
    def all_steps(self) -> list[steps.Step]:
        return [part for part in self.contents if isinstance(part, steps.Step)]

    @property
    def constants(self) -> list[float | str]:
        """The numbers and strings that are written in the functions."""
        parts = (part for f in self.functions for part in f.contents)
        return [part.value for part in parts if isinstance(part, steps.Constant)]

    @property
    def refusals(self) -> list[tuple[Span, APLError]]:
        """Each statement and function that cannot be translated, in the order of the text."""
        whole = [(f.header.whole, error) for f in self.functions for error in f.errors]
        return sorted([*self.survey.refused.items(), *whole], key=lambda pair: pair[0].line.row)

    @property
    def stop(self) -> steps.Fail | None:
        """The first statement outside functions that cannot be translated, if there is one."""
        return next((step for step in self.main.contents if isinstance(step, steps.Fail)), None)

    def checked(self) -> Program:
        """This program, if all of it could be translated."""
        if refusals := self.refusals:
            raise refusals[0][1]
        return self


class Known:
    """What a workspace knows from the inputs that it has run."""

    def __init__(self) -> None:
        self.roles: dict[str, Role] = {}  # of all its functions and operators
        self.effects: dict[str, Effects] = {}  # of those that are ready to run
        self.texts: dict[str, Part] = {}  # that define them, the oldest first
        self.aliased: set[str] = set()  # the ∇ functions that are part of a named one: g←f¨
        self.sets_origin = self.sets_division = False
        self.has_run = False  # whether it has run any statement
        self.namespaces = Namespaces()


def resolve_namespaces(p: Program) -> None:
    if not p.dialect.is_dyalog and (sign := sign_of_namespaces(p.given_parts)):
        raise sign.dyalog_only("a namespace")
    parts = list(with_late_clears_refused(p.given_parts, p.known.has_run))
    placed, p.namespaces = resolved(parts, p.known.namespaces)
    p.placed = in_order_of_need(placed)


def find_roles(p: Program) -> None:
    parts = functions_first(p.placed)
    p.roles = ChainMap(names.roles(parts), p.known.roles)
    if p.dialect.is_dyalog:
        find_tacit_functions(parts, p.roles, p.dialect)


def arrange_parts(p: Program) -> None:
    p.parts = functions_first(with_switches(p.placed, p.namespaces, p.roles))
    p.texts = top_level.definitions([*p.parts, *p.earlier_parts], p.roles)


def keep_settings_apart(p: Program) -> None:
    p.to_lower, p.wrappers = (p.parts, p.earlier_parts), {}
    if p.namespaces.are_several:
        texts = p.known.texts | {name: text for (name, _), text in p.texts.items()}
        own = OwnSettings(p.namespaces, p.parts, texts, p.roles)
        p.to_lower = [*map(own.rewritten, p.parts)], [*map(own.rewritten, p.earlier_parts)]
        p.wrappers = own.wrappers


def survey_text(p: Program) -> None:
    known, (given, earlier) = p.known, p.to_lower
    p.sets_origin = known.sets_origin or names.may_set("⎕IO", *given)
    p.sets_division = known.sets_division or names.may_set("⎕DIV", *given)
    redefined = p.roles.maps[0]
    kept = [text for name, text in known.texts.items() if name not in redefined]
    to_lower = [*given, *earlier]
    size = sum(len(tokens_of(part)) for part in to_lower)
    p.survey = Survey(
        tradfns={f.name: f for f in kept + p.parts if isinstance(f, Definition)},
        aliased=known.aliased,
        inverted={name for part in to_lower for name in names.inverted(part)},
        sets_origin=p.sets_origin,
        work_left=BASE_WORK + WORK_PER_TOKEN * size,
        in_namespaces=p.namespaces.of_line,
        wrappers=p.wrappers,
        refused={},
    )


def parse_and_lower(p: Program) -> None:
    """These two go a statement at a time, since an assignment can change how the next is parsed."""
    serial = itertools.count(1)
    parts, earlier = p.to_lower
    p.main, p.final_dialect = top_level.lower(parts, Scope(p.roles, serial), p.dialect, p.survey)
    if errors := p.main.errors:
        # A sign of Dyalog comes first, since it may make the Chooser read the text again.
        raise min(errors, key=lambda error: not isinstance(error, DyalogOnly))

    scope = Scope(p.roles.new_child(), serial)
    p.earlier, _ = top_level.lower(earlier, scope, p.final_dialect, p.survey)
    p.functions = p.main.inner + p.earlier.inner


def follow_division_method(p: Program) -> None:
    if p.sets_division:
        for f in (p.main, p.earlier, *p.functions):
            for part in f.contents:
                if isinstance(part, steps.Primitive):
                    part.function = DIVISIONS.get(part.function, part.function)


def find_scopes(p: Program) -> None:
    p.scopes = Scopes([p.main, p.earlier, *p.functions], p.known.effects)


def borrow_outer_names(p: Program) -> None:
    for f in reversed(p.functions):  # the inner ones first
        if f.hides and f.inner and borrow_outer_values(f, p.scopes):
            find_scopes(p)  # again, because `f` now reads more names


def refuse_clashes(p: Program) -> None:
    for f in (p.main, *p.functions):
        f.errors += clashes_in(f, p.scopes, set(p.survey.tradfns))
    if p.main.errors:
        raise p.main.errors[0]
