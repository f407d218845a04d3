"""Files of other programs that a block map imports."""
