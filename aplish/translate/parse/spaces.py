"""The table of a program's namespaces: which there are, and what the program calls their names.

If one namespace holds all the rest, as a library's folder does, it is the `home`. Its names have no
prefix, so that a user can write `mean` for `Stats.mean`, and a Python module has `mean`.
"""

from dataclasses import dataclass, field, replace

from ..read.listing import Part, first_line
from ..read.source import Line

Space = tuple[str, ...]  # a namespace, as the names that lead to it. The workspace is ()
Change = tuple[Space, str]  # a namespace, and the name of one of its settings
Placed = list[tuple[Space, Part]]


@dataclass
class Namespaces:
    by_path: dict[Space, Space] = field(default_factory=dict)  # by its own path, and by any alias
    of_line: dict[Line, Space] = field(default_factory=dict)  # by the first line of each part
    settings: dict[Space, dict[str, float]] = field(default_factory=dict)  # such as {"⎕IO": 0}
    set_late: frozenset[Change] = frozenset()  # by this text outside functions, after a call
    home: Space = ()
    # The workspace's lines are read as if they were in `home`, unless they use its name. Then they
    # have their own settings, and any name that they assign keeps its prefix in `home`.
    is_inside: bool = True
    kept_apart: frozenset[str] = frozenset()

    def copy(self) -> "Namespaces":
        """What the next text starts from."""
        settings = {space: dict(values) for space, values in self.settings.items()}
        by_path, of_line = dict(self.by_path), dict(self.of_line)
        return replace(
            self, by_path=by_path, of_line=of_line, settings=settings, set_late=frozenset()
        )

    def holds_home(self, space: Space) -> bool:
        """Whether `space` is `home`, or is around it."""
        return space == self.home[: len(space)]

    def name(self, space: Space, name: str) -> str:
        """What the program calls a name of that namespace."""
        if self.holds_home(space):
            space = self.home if space and name in self.kept_apart else ()
        elif space[: len(self.home)] == self.home:
            space = space[len(self.home) :]
        return ".".join((*space, name))

    def inner(self, space: Space, name: str) -> Space | None:
        """The namespace of this name in `space`. Any step on the way to `home` may be left out."""
        if not self.holds_home(space):
            return self.by_path.get((*space, name))
        nearest = self.by_path.get((*self.home, name)) or self.by_path.get((*space, name))
        return nearest or (self.home if name in self.home[len(space) :] else None)

    def owner(self, space: Space) -> Space:
        """The namespace whose settings `space` has: its own, or the workspace's."""
        return () if self.is_inside and self.holds_home(space) else space

    def owner_of(self, part: Part) -> Space:
        return self.owner(self.of_line.get(first_line(part), ()))

    @property
    def are_several(self) -> bool:
        """Whether any namespace has settings apart from the workspace's."""
        return any(map(self.owner, self.by_path.values()))
