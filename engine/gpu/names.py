"""Makes and deletes GL objects."""

from collections.abc import Callable
from ctypes import byref
from typing import Any

from pyglet import gl


def generate(function: Callable[..., Any]) -> int:
    name = gl.GLuint()
    function(1, byref(name))
    return name.value


def delete(function: Callable[..., Any], *names: int) -> None:
    function(len(names), (gl.GLuint * len(names))(*names))


def limit(parameter: int) -> int:
    value = gl.GLint()
    gl.glGetIntegerv(parameter, byref(value))
    return value.value


def new_texture(target: int, smaller: int = gl.GL_NEAREST, larger: int = gl.GL_NEAREST) -> int:
    """It is left bound."""
    texture = generate(gl.glGenTextures)
    gl.glBindTexture(target, texture)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, smaller)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, larger)
    return texture
