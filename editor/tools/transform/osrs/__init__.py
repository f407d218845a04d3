"""Moving and pasting in an OSRS map."""
