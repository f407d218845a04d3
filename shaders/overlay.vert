#version 330 core
// A sheet over one plane of the height field. gl_VertexID counts through all regions.
#define ADJUSTED
#include "vertex.glsl"

uniform sampler2DArray heights;
uniform usamplerBuffer pages;  // for each region, where its words begin, or 0
uniform usamplerBuffer words;  // engine/world/scenery.py tells what they hold
uniform int plane;
uniform int quads;  // along a region

out float height;
flat out uint word;

const ivec2 CORNERS[6] = ivec2[](ivec2(1, 0), ivec2(1, 1), ivec2(0, 1), ivec2(0, 0), ivec2(1, 0), ivec2(0, 1));
const uint BRIDGED = 0x40000000u;
// The sheet counts as seen this far behind what is drawn: tiles, and a share of the distance.
const vec2 LEEWAY = vec2(0.3, 0.008);

void main() {
    int region = gl_VertexID / (64 * 64 * 6);
    int quad = gl_VertexID / 6 % (64 * 64);
    ivec2 tile = ivec2(quad / quads, quad % quads) * (64 / quads);
    ivec2 within = tile + CORNERS[gl_VertexID % 6] * (64 / quads);
    ivec2 origin = ivec2(region >> 8, region & 255) * 64;
    uint page = texelFetch(pages, region).r;
    word = page == 0u ? 0u : texelFetch(words, int(page) + quad).r;
    layer = plane;
#ifdef COLLISION
    layer += int((word & BRIDGED) != 0u);
#endif
    ivec2 corner = origin + within;
    ivec2 texel = corner.yx & (textureSize(heights, 0).x - 1);
    height = floor(texelFetch(heights, ivec3(texel, layer), 0).r * HEIGHT_SCALE + 0.5);
    uv = vec2(within);
    pick = uint(origin.x + tile.x) << 14u | uint(origin.y + tile.y);

    vec3 from_eye = vec3(corner.x, height / 128.0, -corner.y) - eye;
    float depth = (view_projection * vec4(from_eye, 1.0)).w;
    gl_Position = project(from_eye, dot(LEEWAY, vec2(1.0, depth)) * 1024.0 + float(layer) * PLANE_BIAS);
#ifdef COLLISION
    gl_Position = (word & 0xFFFFFFu) == 0u ? NOWHERE : gl_Position;
#endif
}
