from support.tiny_world import opened, tiny, world

__all__ = ["opened", "tiny", "world"]
