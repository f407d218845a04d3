from support.archive_server import archive, cache  # noqa: F401
