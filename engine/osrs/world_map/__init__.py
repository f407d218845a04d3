"""A picture of a whole cache, drawn in the background, and the names of places in it."""
