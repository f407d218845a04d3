"""Gives this process Windows's rules: what it or a child holds open cannot be replaced, renamed or removed."""

import errno
import os
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tilewright.engine import files


def _open_files():
    paths = []
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            paths += [Path(file.path) for file in process.open_files()]
    return [path for path in paths if not path.name.endswith("lock")]  # filelock has other code for Windows


@pytest.fixture
def windows_files(monkeypatch):
    """The paths that were refused."""
    refused = []

    def strict(function):
        def call(*paths, **keywords):
            held = _open_files()
            if (folder := keywords.get("dir_fd")) is not None:  # from `shutil.rmtree`
                held = [path for path in held if path.name == paths[0] and path.parent.stat() == os.fstat(folder)]
            else:
                held = [path for path in held if any(path.is_relative_to(Path(each).resolve()) for each in paths)]
            if held:
                refused.extend(held)
                error = PermissionError(errno.EACCES, "Access is denied", os.fspath(paths[0]))
                error.winerror = 5
                raise error
            if function.__name__ == "rename" and os.path.lexists(paths[1]) and not Path(paths[0]).samefile(paths[1]):
                refused.append(Path(paths[1]))
                raise FileExistsError(errno.EEXIST, "The file already exists", os.fspath(paths[1]))
            return function(*paths, **keywords)

        return call

    for name in ("replace", "rename", "unlink", "remove"):
        monkeypatch.setattr(os, name, strict(getattr(os, name)))
    monkeypatch.setattr(files, "PATIENCE_SECONDS", 0.2)
    return refused
