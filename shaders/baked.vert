#version 330 core
// Draws finished vertices from one plain buffer: the baseline against which the benchmark measures.
#include "vertex.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertex_colour;
layout(location = 2) in vec4 material;  // u and v in 1024ths, texture, depth bias

void main() {
    colour = vertex_colour;
    uv = material.xy / 1024.0;
    layer = int(material.z);
    pick = 0u;
    gl_Position = project(position - eye, material.w);
}
