"""What the editor's tools do to a block map, for scripts too."""
