"""Parts of a block map that are copied, pasted, and linked to their files."""
