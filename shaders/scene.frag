#version 330 core
#include "frame.glsl"
#include "air.glsl"
#include "materials.glsl"

uniform sampler2DArray textures;  // multiplied by alpha

in vec4 colour;
in vec2 uv;
flat in int layer;
flat in uint pick;

layout(location = 0) out vec4 out_colour;
layout(location = 1) out uint out_pick;

const float HOLE = 0.45;

#ifdef CELLS
// A texture may share its page, so it repeats and chooses its level here, and never reads past its own edge.
vec4 texel_here() {
    vec4 place = patch_of(layer);
    vec2 across = dFdx(uv) * place.z;
    vec2 down = dFdy(uv) * place.z;
    float level = clamp(0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-6)) - 0.25, -1.0, place.w);
    float rim = 0.5 * exp2(ceil(max(level - 0.5, 0.0)));
    vec2 at = place.xy + clamp(fract(uv) * place.z, rim, place.z - rim);
    return textureLod(textures, vec3(at / float(textureSize(textures, 0).x), material_of(layer).w), level);
}
#else
const float HALF_TEXEL = 0.5 / 128.0;

vec4 texel_here() {
    vec4 material = material_of(layer);
    vec2 at = vec2(material.z > 0.0 ? clamp(uv.x, HALF_TEXEL, 1.0 - HALF_TEXEL) : uv.x, uv.y);
    return texture(textures, vec3(at + material.xy * scroll_ticks, material.w));
}
#endif

void main() {
#ifdef PLAIN
    vec4 texel = vec4(1.0);
#else
    vec4 texel = texel_here();
    texel = layer < 0 ? vec4(1.0) : texel;
#endif
#ifdef CELLS
    float hole = blending > 0.0 ? 0.01 : HOLE;
    float alpha = blending > 0.0 ? colour.a * texel.a : 1.0;
#else
    float hole = HOLE;
    float alpha = colour.a;
#endif
    if (texel.a < hole) {
        discard;
    }
    out_colour = through_air(vec4(colour.rgb * texel.rgb / texel.a, alpha) * tint);
    out_pick = pick;
}
