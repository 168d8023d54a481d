"""Tables as instruments and spreadsheets spoil them, and a user who does what a refusal says."""

import random
import re

from aplish.cli.files import FileError
from aplish.cli.tables.options import Options
from aplish.cli.tables.reader import read_table

WAY_OUT = re.compile(r"--(rows|columns|decimal) (\d(?:[\d,-]*[\d-])?|point|comma)")


def outcomes(path, options=Options(), asked=0):  # noqa: B008
    """What is read after each series of suggestions, that of the first suggestions first."""
    try:
        return [read_table(path, options, keep_counters=False).values.tolist()]
    except FileError as error:
        message = str(error)
    ways = WAY_OUT.findall(message.rpartition("; ")[2])
    assert asked < 4, f"the questions do not end: {message}"
    assert ways or not asked, f"{options} was suggested, and then refused: {message}"
    followed = (options._replace(**{name: value}) for name, value in ways)
    return [values for each in followed for values in outcomes(path, each, asked + 1)]


class Messy:
    """A random table with up to three things in it that are not data. `clean` is the data."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        length, width = chance.choice([9, 12, 30]), chance.choice([2, 3, 6, 12])
        self.clean = [[chance.randint(100, 999) / 100 for _ in range(width)] for _ in range(length)]
        self.body = [list(row) for row in self.clean]
        self.titles = [f"band{j}" for j in range(width)]
        self.above, self.below = [], []
        self.separator = chance.choice(",;\t ")
        steps = sorted(chance.sample(range(len(self.MESSES)), chance.randint(1, 3)))
        self.has_titles = chance.random() < 0.7
        for step in steps:
            self.MESSES[step](self)

    def text(self):
        quote = self.random.choice(["", "", '"'])
        mark = self.random.choice(".," if quote or self.separator != "," else ".")

        def written(cell):
            text = cell if isinstance(cell, str) else str(cell).replace(".", mark)
            return f"{quote}{text}{quote}"

        rows = [*self.above, *[self.titles] * self.has_titles, *self.body, *self.below]
        return "".join(self.separator.join(map(written, row)) + "\n" for row in rows)

    def add_column(self, title, cells, last=False):
        for row, cell in zip([self.titles, *self.body], [title, *cells], strict=True):
            row.insert(len(row) if last else 0, cell)

    def uneven_axis(self):
        steps = (400 + 4 * i + self.random.randint(0, 300) / 100 for i in range(len(self.body)))
        self.add_column("nm", [round(step, 2) for step in steps])

    def classes(self):
        self.add_column("kind", [i % 3 for i in range(len(self.body))], self.random.random() < 0.5)

    def count(self):
        self.add_column("trial", range(1, len(self.body) + 1))

    def names(self):
        self.add_column("name", [f"s{i}" for i in range(len(self.body))])

    def slip(self):
        i = self.random.randrange(len(self.body))
        j = self.titles.index("band1")
        self.body[i][j] = self.random.choice(["NaN", "n/a", "oops", "1.2x"])
        del self.clean[i]

    def stray_line(self):
        self.body.insert(self.random.randint(2, 6), ["Lamp", "was", "changed"])

    def preamble(self):
        self.above = [["Scan", "of", "the", "day"], ["Gain", 4], ["Slit", 2.5], ["[Data]"]]

    def dimensions(self):
        self.above = [[len(self.clean)], *self.above]

    def footer(self):
        self.below = [[], ["Scan", "notes"], *([f"Setting{i}", 600.5 + i] for i in range(10))]

    def second_table(self):
        self.below += [[], ["Peaks"], *([i + 0.5] * (len(self.titles) + 1) for i in range(3))]

    MESSES = (
        *(uneven_axis, classes, count, names, slip),
        *(stray_line, preamble, dimensions, footer, second_table),
    )
