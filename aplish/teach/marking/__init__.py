"""`aplish check`: marks a student's Python port of a listing, by trying both on many inputs.

Any exercise:

    cases             an input with its expected answer, and what may make it a hard one
    exercise          the cases, the test of a right answer, and the hints
    marker            `check`: tries the port on each case, and shrinks those that it fails
    worker            runs the port in another process
    scripts           loads the student's script or notebook there
    verdict           the grade, and the report that the student reads
    sampling          inputs from Hypothesis strategies

The exercise that is made from a listing and an example. `translate.trials` finds its inputs.

    listing_exercise  `Porting`, which puts the rest together
    reference         calls the listing's function
    watcher           notices the steps of a call at which NumPy would do otherwise
    hardships         the kinds of hard input, and what is forgiven on each
    hard_inputs       tells the ordinary inputs from the hard ones
    likeness          how an input is unlike the example, and whether the listing allows that
    mutants           how strong the inputs are
    hints             the classic slips, each with its hint
    index_origin      the answers with indices counted from 0, for `--origin 0`
    starter           `aplish exercise`: the file that a student starts from
"""
