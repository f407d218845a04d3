from support.driver import drive  # noqa: F401
from support.tiny_world import opened, tiny  # noqa: F401
