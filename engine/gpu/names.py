"""Makes and deletes GL objects, and asks the driver about itself."""

from collections.abc import Callable
from ctypes import byref
from typing import Any

from pyglet import gl

# By context and unit, to skip binding what is bound. A new name may be that of a deleted texture, so it clears this.
bound_textures: dict[int, dict[int, tuple[int, int]]] = {}


def generate(function: Callable[..., Any]) -> int:
    bound_textures.clear()
    name = gl.GLuint()
    function(1, byref(name))
    return name.value


def delete(function: Callable[..., Any], *names: int) -> None:
    function(len(names), (gl.GLuint * len(names))(*names))


def limit(parameter: int) -> int:
    value = gl.GLint()
    gl.glGetIntegerv(parameter, byref(value))
    return value.value


def in_software() -> bool:
    """Whether the processor stands in for a graphics card."""
    return "llvmpipe" in gl.gl_info.get_renderer()


def new_texture(target: int, smaller: int = gl.GL_NEAREST, larger: int = gl.GL_NEAREST) -> int:
    """It is left bound."""
    texture = generate(gl.glGenTextures)
    gl.glBindTexture(target, texture)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, smaller)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, larger)
    return texture
