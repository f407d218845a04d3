"""New objects for a cache: from model files, or from the definitions that it has."""

AXES, PIVOTS, SHADINGS = ("y", "z", "x"), ("base", "centre", "origin"), ("file", "smooth", "flat")
RAW_SUFFIXES = (".dat", ".gz")
