"""What can be wrong with a block map."""
