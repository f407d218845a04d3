"""Finding what is wrong with a world."""
