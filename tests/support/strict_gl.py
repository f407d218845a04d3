"""Takes away what Mesa forgives: new memory is not zero, and a GL error fails the test."""

import math
from contextlib import contextmanager

import numpy as np
import pytest

# A driver reads these as it loads. Processes that tests start inherit them.
OLDEST_MESA = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
LEFTOVERS = 0xFF  # NaN as a float, and the most as anything else


@contextmanager
def strict_gl():
    """For the context that is current at the end."""
    from pyglet import gl

    errors, get_error = [], gl.glGetError

    def noted_error():
        errors.append(get_error())
        return errors[-1]

    def dirty(function, data_at, size_of):
        def call(*arguments):
            arguments = list(arguments)
            if arguments[data_at] is None:
                leftovers = np.full(size_of(arguments), LEFTOVERS, np.uint8)
                arguments[data_at] = leftovers.ctypes.data
            function(*arguments)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gl, "glGetError", noted_error)
        patch.setattr(gl, "glBufferData", dirty(gl.glBufferData, 2, lambda given: given[1]))
        patch.setattr(gl, "glTexImage2D", dirty(gl.glTexImage2D, 8, lambda given: 4 * math.prod(given[3:5])))
        patch.setattr(gl, "glTexImage3D", dirty(gl.glTexImage3D, 9, lambda given: 4 * math.prod(given[3:6])))
        yield
        noted_error()
    assert not any(errors), f"GL errors: {[hex(error) for error in errors if error]}"
