"""The base of the classes for tree nodes, steps, flow and the like."""

from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(eq_default=False)
class Record:
    """A subclass lists its fields, as a `@dataclass(eq=False)` does. Only mypy checks its calls.

    `@dataclass` writes and compiles methods for each class. There are some eighty of these classes,
    and that would be a tenth of the time that a command takes to start.
    """

    __match_args__: ClassVar[Any] = ()  # the names of the fields, in order

    def __init_subclass__(cls) -> None:
        cls.__match_args__ += tuple(cls.__annotations__)  # type: ignore[misc]

    def __init__(self, *values: Any, **named: Any) -> None:
        """A field that is not given has the class's value, which is its default."""
        self.__dict__.update(zip(self.__match_args__, values, strict=False), **named)

    def __repr__(self) -> str:
        fields = (f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"{type(self).__name__}({', '.join(fields)})"
