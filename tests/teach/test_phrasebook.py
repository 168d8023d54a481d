"""The phrasebook's three languages agree, and its page is the one that the code prints."""

import numpy as np
import pytest

import aplish as ap
from aplish.more.compare import same
from aplish.teach.phrasebook import SETUP, Phrase, phrasebook, sections
from aplish.translate import load
from aplish.translate.numpy.write import library
from tests.support import ROOT, loaded

ENTRIES = [entry for entries in sections().values() for entry in entries]
HELPERS = library.preamble({*library.catalogue(), *library.IMPORTS}, str, {})
REFUSED = {
    "read_numbers",
    "read_fields",
    "as_text",
    "fold",
    "fold_first",
    "ucs_encoded",
}  # for the arguments of their examples


def test_the_page_is_up_to_date():
    assert (ROOT / "docs" / "phrasebook.md").read_text("utf-8") == phrasebook()


@pytest.mark.parametrize(("spec", "dialect"), ENTRIES, ids=[spec.name for spec, _ in ENTRIES])
def test_the_three_columns_agree(spec, dialect):
    phrase, names = Phrase.of(spec, dialect), vars(load(SETUP))
    with ap.system(DIV="⎕DIV←1" in spec.example):
        assert same(phrase.value, eval(phrase.python, vars(ap) | names))
    if spec.name in REFUSED:
        assert not phrase.numpy
        return
    namespace = loaded(HELPERS) | {name: np.asarray(value) for name, value in names.items()}
    *before, last = phrase.numpy.replace("; ", "\n").splitlines()
    exec("\n".join(before), namespace)
    assert same(phrase.value, eval(last, namespace))


def test_one_glyph(apl):
    out = apl("phrasebook", "⍋").out
    assert 'np.argsort(v, kind="stable") + 1' in out
    assert "2 4 1 3 5" in out
    assert "Grade up (Dyalog)" in out
    assert "Reverse" not in out
    assert "def take(" in apl("phrasebook", "take").out
    assert apl("phrasebook", "⍞").status == 2
