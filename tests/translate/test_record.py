"""Steps and tree nodes have fields as dataclasses do, and are told apart by identity."""

from aplish.translate.ir.flow import Do
from aplish.translate.record import Record


class Point(Record):
    x: int


class Named(Point):
    name: str = "origin"
    is_shown: bool = False


def test_fields_are_inherited_and_may_be_given_by_place_by_name_or_by_default():
    point = Named(3, is_shown=True)
    assert repr(point) == "Named(x=3, name='origin', is_shown=True)"
    assert Named.__match_args__ == ("x", "name", "is_shown")
    assert Point.__match_args__ == ("x",)


def test_two_with_equal_fields_are_two():
    assert len({Point(1), Point(1)}) == 2


def test_a_piece_of_flow_takes_its_own_fields_by_place_and_its_comment_by_name():
    piece = Do(["step"], comment="[1] x")
    assert (piece.steps, piece.comment, piece.line) == (["step"], "[1] x", None)
    assert Do.__match_args__ == ("steps",)
