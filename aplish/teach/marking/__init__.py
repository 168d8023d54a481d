"""`aplish check`: marks a student's Python port of a listing, by trying both on many inputs.

Any exercise:

    cases             an input with its expected answer, and what may make it a hard one
    exercise          `check`: tries the port on each case, and shrinks the first that it fails
    worker            runs the port in another process
    verdict           the grade, and the report that the student reads
    sampling          inputs from Hypothesis strategies

The exercise that is made from a listing and an example:

    listing_exercise  `Porting`, which puts the rest together
    reference         calls the listing's function
    watcher           notices the steps of a call at which NumPy would do otherwise
    inputs            makes inputs like the example's, and simpler forms of one that fails
    hard_inputs       tells the ordinary inputs from the hard ones
    hints             the kinds of hard input, and the classic slips, each with its hint
    index_origin      the answers with indices counted from 0, for `--origin 0`
    starter           `aplish exercise`: the file that a student starts from
"""
