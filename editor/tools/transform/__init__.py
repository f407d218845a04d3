"""The clipboard, stamping, and moving the selection, for every kind of world. `feature` registers them."""
