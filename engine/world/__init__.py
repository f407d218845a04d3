"""What every kind of world shares: chunks, layers, objects, history and selection."""
