"""The character NUL, which NumPy gives as "", survives wherever an array becomes a string."""

import pytest

import aplish as ap
from aplish.translate import evaluate


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("6 0⍕,⊂'a',nul,'b'", "   a\0b"),
        ("2 0⍕'a',nul", " a \0"),
        ("2 0⍕1,nul", " 1 \0"),
        ("⍕1,nul,'b'", "1 \0b"),
        ("⍕2 1⍴10,nul", "10 \0"),
        ("⍕1 nul('a',nul)", " 1 \0 a\0 "),
    ],
)
def test_format_keeps_nul(source, wanted):
    text = evaluate(source, dialect="apl2", nul="\0")
    assert ap.to_json(text)["items"] == list(wanted)


def test_dyalogs_format_keeps_nul():
    assert ap.match(ap.as_text([1, "\0", "a\0"]), "1 \0  a\0 ")


@pytest.mark.parametrize(("raises", "event"), [(ap.signal, 11), (ap.simulate_event, [5, 4])])
def test_a_message_keeps_nul(raises, event):
    with pytest.raises(ap.APLError) as caught:
        raises("a\0b", event)
    assert caught.value.reason == "a\0b"
