"""Stopping a save at every moment, by a kill or an error."""

import itertools
import os
import shutil

import pytest

from tilewright.engine import files
from tilewright.engine.osrs.cache.disk import disk_store, transaction


class Disk:
    """Calls `on_operation` before each write, flush and rename, and with `tear` also in the middle of each write."""

    def __init__(self, patch, on_operation, *, tear):
        real_write = files.write_at

        def write_at(file, offset, data):
            on_operation()
            if tear:
                for length in {len(data) // 2, max(0, len(data) - 1)}:
                    real_write(file, offset, data[:length])
                    on_operation()
            real_write(file, offset, data)

        def announced(function):
            def call(*arguments):
                on_operation()
                return function(*arguments)

            return call

        for module in (files, transaction, disk_store):
            patch.setattr(module, "write_at", write_at)
        patch.setattr(os, "fsync", announced(lambda descriptor: None))
        patch.setattr(os, "replace", announced(os.replace))


def states_during(action, folder, *, tear):
    """A copy of the folder for each moment at which a kill could stop `action`."""
    states = []

    def keep():
        state = folder.with_name(f"{folder.name}-{len(states)}")
        states.append(shutil.copytree(folder, state, ignore=shutil.ignore_patterns("lock")))

    with pytest.MonkeyPatch.context() as patch:
        Disk(patch, keep, tear=tear)
        action()
    return states


def failing(first, last, error):
    calls = itertools.count()

    def on_operation():
        if first <= next(calls) <= last:
            raise error

    return on_operation
