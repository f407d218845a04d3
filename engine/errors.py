"""The errors that users and scripts see."""


class TilewrightError(Exception):
    """Bad input or a refused operation. The message names the cause and the remedy."""


class ChangedOnDiskError(TilewrightError):
    """A save was refused because another program changed the files after they were opened."""
