"""`apl-cluster analyze`: the handout's study, done on any table.

clustering   finds the best cut, the k-means clusters and FOREL's spheres
radii        searches for the radius at which FOREL gives k centres
report       the result as text, JSON and CSV
plots        the result as four pictures
"""
