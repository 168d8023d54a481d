"""Signs that some print is the author's or a kernel's, and not APL's."""

import re

LETTER = r"[^\W\d]"
WORD = LETTER + "{2}"  # or the start of one

# Each pattern has an example beside it.
PROSE = re.compile(rf"{WORD}[,.:]? {LETTER}+,? {WORD}|{LETTER}[.,:]$")  # so the sum
SENTENCE = re.compile(rf".*{LETTER}\W* +\W*{WORD}")  # as expected
PARAGRAPH = re.compile(r" *[A-Z][a-z]*,? (?:\w+,? )*(?:[a-z]+[.:]( |$)|([a-z]+,? ){4})")  # It ends.
HEADING = re.compile(rf"[0-9.]* *{LETTER}[a-z]{{2}}|\s*[-–] [0-9]+ [-–]$")  # 2 Scans, - 17 -
PAGE_NUMBER = re.compile(r"[-–\s]*[0-9]{1,4}[-–\s]*$")  # 17
REMARK = re.compile(rf"[^\d\n]*{WORD}|\(|[0-9]+\.[0-9.]* +[A-Z][a-z]")  # apples, (1), 4.2 Scans
IN_PLACE_OF_OUTPUT = re.compile(rf"[(\[<$]|{WORD}{LETTER}*\W*(?: {LETTER}|$)|¯?[?_.∞]+$")  # etc.
MESSAGE = re.compile(rf"{WORD}[:,]? {WORD}|^\w+: |\w\[[0-9]+\]")  # Warning: 3 files, f[1]
# In a text of several lines: all from a word that comes after a blank line or a row of numbers.
PROSE_BELOW = re.compile(rf"(?s)(?<=[\n0-9])\n *{WORD}.*")
