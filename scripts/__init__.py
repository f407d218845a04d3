"""What `run.py` uses to set up and check a checkout. Standard library only: it runs before any install."""
