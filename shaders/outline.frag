#version 330 core

uniform vec3 colour;

out vec4 out_colour;

void main() {
    out_colour = vec4(colour, 1.0);
}
