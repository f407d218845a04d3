"""New objects for a cache: from model files, or from the definitions that it has."""
