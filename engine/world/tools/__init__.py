"""What the editor's tools do to either kind of world."""
