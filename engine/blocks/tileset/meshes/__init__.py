"""From a definition to its piece: its meshes, and what they do to light and collision."""
