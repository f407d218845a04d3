#version 330 core
#define ADJUSTED
#include "frame.glsl"
#include "air.glsl"

in vec4 colour;
in vec2 uv;
flat in uint pick;

layout(location = 0) out vec4 out_colour;
layout(location = 1) out uint out_pick;

void main() {
    float inward = (1.0 - abs(uv.x) - abs(uv.y)) / fwidth(uv.x);  // pixels from the rim
    vec3 face = colour.rgb * (uv.x > 0.0 ? 0.84 : 1.0);
    out_colour = through_air(vec4(mix(vec3(0.06), face, clamp(inward - 1.5, 0.0, 1.0)), 1.0));
    out_pick = pick;
}
