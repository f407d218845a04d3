"""Where a player can go, by the game's rules."""
