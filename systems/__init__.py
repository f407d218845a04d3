"""The esper processors that turn a world into a picture."""
