"""A page that steps through a call of any listing: `page([chapter(listing, example)], title)`.

    chapter      runs the example, and writes its aplish and its NumPy
    recorder     watches the run, and chooses the steps to show
    outline      what the recorder needs to know of the program's text
    passes       counts the passes of loops
    slides       what a slide is, and the slides for steps that give a value
    control      the slides for branches, conditions and loops
    calls        the slides for calls and returns
    failures     the slide for an error
    meanings     what a glyph means, in this dialect and on these values
    notation     explains a label, `→0`, `⋄` and `∇` where each is first met
    words        describes arrays and applications in English
    pictures     draws an array as a grid of cells
    notes        warns where a habit from NumPy would mislead
    retrying     runs a function again, to see what ⎕CT did or which item fails
    figures      the interface for a drawing that a chapter's author supplies
    panes        the APL and aplish, and what each slide highlights in them
    numpy_pane/  the same for NumPy, with a label on code that gives another value
    page         writes all that as one file of HTML
    font         the font that is embedded in the file

The file is `page.html`, filled with `page.css`, the data and these scripts:

    moving.js      goes from step to step, and keeps the address
    page.js        shows one step
    drawing.js     makes its elements
    fitting.js     fits its words and values to the window
    scrolling.js   keeps the panes of code to whole lines
"""

from .chapter import Chapter, LastWord, chapter
from .figures import Figure, Plot, Shape
from .page import page

__all__ = ["Chapter", "Figure", "LastWord", "Plot", "Shape", "chapter", "page"]
