"""What saving shares between the kinds of world."""
