#version 330 core
#include "frame.glsl"

uniform sampler2DArray textures;  // multiplied by alpha
uniform samplerBuffer materials;  // for each texture: its scroll a tick, and whether u is clamped

in vec4 colour;
in vec2 uv;
flat in int layer;
flat in uint pick;

layout(location = 0) out vec4 out_colour;
layout(location = 1) out uint out_pick;

const float HALF_TEXEL = 0.5 / 128.0;
const float HOLE = 0.45;

void main() {
    vec3 material = texelFetch(materials, max(layer, 0)).xyz;
    vec2 at = vec2(material.z > 0.0 ? clamp(uv.x, HALF_TEXEL, 1.0 - HALF_TEXEL) : uv.x, uv.y);
    vec4 texel = texture(textures, vec3(at + material.xy * scroll_ticks, float(layer)));
    texel = layer < 0 ? vec4(1.0) : texel;
    if (texel.a < HOLE) {
        discard;
    }
    out_colour = colour * tint * vec4(texel.rgb / texel.a, 1.0);
    out_pick = pick;
}
