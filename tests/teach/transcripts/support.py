"""Short ways to write a document and get its verdicts."""

import re

from aplish.teach.transcripts import verify

YES, NO, DATA_NEEDED, OPEN = "confirmed", "contradicted", "needs-data", "undecided"


def session(text):
    """`> ` stands for the prompt, and `;;` for a new line."""
    return re.sub("(?m)^> ", " " * 6, text.replace(";;", "\n"))


def verdicts(text, **options):
    return [claim.verdict for claim in verify(session(text), **options)]
