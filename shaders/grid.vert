#version 330 core
// One quad over the whole map, at the floor of the level being edited.
#include "vertex.glsl"

void main() {
    uv = vec2(gl_VertexID >> 1, gl_VertexID & 1) * (map_size.xz + 1.0) - 0.5;
    gl_Position = project(vec3(uv.x, grid_level, uv.y) - eye, -2.0);
}
