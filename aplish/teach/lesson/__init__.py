"""A page that steps through a call of any listing: `page([chapter(listing, example)], title)`.

    chapter    runs the example, and writes its aplish and its NumPy
    recorder   watches the run, and chooses the steps to show
    outline    what the recorder needs to know of the program's text
    slides     makes the slide for each kind of step
    words      describes arrays and applications in English
    pictures   draws an array as a grid of cells
    notes      warns where a habit from NumPy would mislead
    figures    the interface for a drawing that a chapter's author supplies
    panes      the APL, aplish and NumPy, and what each slide highlights in them
    page       writes all that as one file of HTML
    font       the font that is embedded in the file

The file is `page.html`, filled with `page.css`, the data and three scripts. `page.js` moves from
step to step, `drawing.js` makes a step's elements, and `fitting.js` fits them to the window.
"""

from .chapter import Chapter, LastWord, chapter
from .figures import Figure, Plot, Shape
from .page import page

__all__ = ["Chapter", "Figure", "LastWord", "Plot", "Shape", "chapter", "page"]
