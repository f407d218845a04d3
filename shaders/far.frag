#version 330 core
#include "frame.glsl"
#include "air.glsl"

uniform sampler2D far_colours;  // a lit texel for each tile, multiplied by alpha. It wraps around like the heights.

in vec2 uv;

layout(location = 0) out vec4 out_colour;
layout(location = 1) out uint out_pick;

void main() {
    vec4 texel = texture(far_colours, uv.yx / float(textureSize(far_colours, 0).x));
    if (texel.a < 0.25) {
        discard;
    }
    out_colour = through_air(vec4(texel.rgb / texel.a, 1.0) * tint);
    out_pick = 0x80000000u | uint(uv.x) << 14u | uint(uv.y);
}
