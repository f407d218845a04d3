"""The edits that are not saved yet, kept on disk so that a kill loses none."""
