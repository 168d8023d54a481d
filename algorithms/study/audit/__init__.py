"""`apl-cluster verify`: are the results that the handout prints right?

handout    what the handout prints
stand_in   a matrix constructed to replace the handout's data, which is lost
judging    a verdict on each printed result
faults     the three faulty lines, run as printed and as repaired
recorded   the ports against answers recorded from GNU APL
verify     all of these as one report
"""
