import os

import pytest

from support.rendering import app, gl_context, hidden_window, show
from support.strict_gl import OLDEST_MESA
from tilewright.engine.gpu.context import choose_backend

__all__ = ["app", "gl_context", "hidden_window", "show"]

# Test modules import `pyglet.gl` as they are collected, and the backend must be chosen before that.
choose_backend()
os.environ.update(OLDEST_MESA)


@pytest.fixture(scope="session", autouse=True)
def _home_of_our_own(tmp_path_factory):
    """Keeps the developer's settings and plugins out of the tests, and the tests out of them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILEWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))
        # No test may reach the public archives. Port 0 is refused as an address, before any connection is tried.
        patch.setenv("TILEWRIGHT_ARCHIVE", "http://127.0.0.1:0")
        patch.setenv("no_proxy", "127.0.0.1")
        yield


def pytest_make_parametrize_id(val, argname):
    """A gzip or zip holds the time, and the processes that share the tests must all give them the same names."""
    return argname if isinstance(val, bytes) else None
