"""Shader programs. pyglet's own class cannot introspect integer buffer samplers, so these link themselves."""

import ctypes
import re
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import Any

from pyglet import gl

from tilewright.engine.errors import TilewrightError
from tilewright.engine.gpu.names import bound_textures

FRAME_BINDING = 0


def shader_source(name: str, defines: Sequence[str] = ()) -> str:
    text = files("tilewright.shaders").joinpath(name).read_text(encoding="utf-8")
    text = text.replace("\n", "".join(f"\n#define {define}" for define in defines) + "\n", 1)
    return re.sub(r'#include "(.+)"', lambda match: shader_source(match[1]), text)


class Program:
    def __init__(
        self,
        vertex: str,
        fragment: str,
        samplers: Sequence[str],
        defines: Sequence[str] = (),
        captured: Sequence[str] = (),
    ) -> None:
        """Each sampler reads the texture unit of its place in `samplers`. `captured` is for transform feedback."""
        self.name = gl.glCreateProgram()
        for file, kind in ((vertex, gl.GL_VERTEX_SHADER), (fragment, gl.GL_FRAGMENT_SHADER)):
            shader = _compile(file, kind, defines)
            gl.glAttachShader(self.name, shader)
            gl.glDeleteShader(shader)
        if captured:
            gl.glTransformFeedbackVaryings(self.name, len(captured), _strings(captured), gl.GL_INTERLEAVED_ATTRIBS)
        gl.glLinkProgram(self.name)
        status, log = gl.GLint(), ctypes.create_string_buffer(4096)
        gl.glGetProgramiv(self.name, gl.GL_LINK_STATUS, ctypes.byref(status))
        if not status.value:
            gl.glGetProgramInfoLog(self.name, len(log), None, log)
            raise _refused(vertex, log.value)
        self.use()
        for unit, sampler in enumerate(samplers):
            gl.glUniform1i(self.location(sampler), unit)
        if (block := gl.glGetUniformBlockIndex(self.name, b"Frame")) != gl.GL_INVALID_INDEX:
            gl.glUniformBlockBinding(self.name, block, FRAME_BINDING)

    def location(self, uniform: str) -> int:
        return gl.glGetUniformLocation(self.name, uniform.encode())

    def set_colours(self, uniform: str, colours: Iterable[int]) -> None:
        """Fills an array of vec3 from 0xRRGGBB."""
        parts = [part / 255 for colour in colours for part in colour.to_bytes(3)]
        self.use()
        gl.glUniform3fv(self.location(uniform), len(parts) // 3, (gl.GLfloat * len(parts))(*parts))

    def use(self) -> None:
        gl.glUseProgram(self.name)

    def delete(self) -> None:
        gl.glDeleteProgram(self.name)


def bind_textures(textures: Iterable[tuple[int, int]], first_unit: int = 0) -> None:
    """Each is a kind and a name."""
    bound = bound_textures.setdefault(id(gl.current_context), {})
    for unit, binding in enumerate(textures, first_unit):
        if not unit or bound.get(unit) != binding:  # uploads and ImGui use unit 0 freely
            bound[unit] = binding
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glBindTexture(*binding)
    gl.glActiveTexture(gl.GL_TEXTURE0)


def _strings(texts: Sequence[str]) -> Any:
    array = (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts))
    return ctypes.cast(array, ctypes.POINTER(ctypes.POINTER(gl.GLchar)))


def _compile(file: str, kind: int, defines: Sequence[str]) -> int:
    shader = gl.glCreateShader(kind)
    gl.glShaderSource(shader, 1, _strings([shader_source(file, defines)]), None)
    gl.glCompileShader(shader)
    status, log = gl.GLint(), ctypes.create_string_buffer(4096)
    gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS, ctypes.byref(status))
    if not status.value:
        gl.glGetShaderInfoLog(shader, len(log), None, log)
        raise _refused(file, log.value)
    return shader


def _refused(file: str, log: bytes) -> TilewrightError:
    return TilewrightError(
        f"The graphics driver refused {file}: {log.decode(errors='replace').strip()} Update the driver."
    )
