"""What the editor's tools do to an OSRS world, as functions."""
