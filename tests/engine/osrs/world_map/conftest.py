from support.tiny_world import opened, tiny, world  # noqa: F401
