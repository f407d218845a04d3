"""Reading cells, and writing them so that tiles which take several stay whole."""
