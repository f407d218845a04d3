"""The disk store, which the game and most servers read: its sectors, and saving into them under a journal."""
