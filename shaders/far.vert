#version 330 core
// The ground of far regions: a coarse grid over the height field. gl_VertexID counts through all regions.
#include "vertex.glsl"

uniform sampler2DArray heights;

const int QUADS = 32;  // along a region, as in engine/gpu/far_ground.py
const ivec2 CORNERS[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));
const float RIM_DROP = 0.25;  // so that no gap shows beyond the finer ground of a near region

void main() {
    int quad = gl_VertexID / 6;
    int region = quad / (QUADS * QUADS);
    ivec2 within = ivec2(quad / QUADS % QUADS, quad % QUADS) + CORNERS[gl_VertexID % 6];
    ivec2 corner = ivec2(region >> 8, region & 255) * 64 + within * (64 / QUADS);
    float height = texelFetch(heights, ivec3(corner.yx & (textureSize(heights, 0).x - 1), 0), 0).r * HEIGHT_SCALE / 128.0;
    height -= within.x % QUADS == 0 || within.y % QUADS == 0 ? RIM_DROP : 0.0;
    uv = vec2(corner);
    gl_Position = project(vec3(uv.x, height, -uv.y) - eye, -PLANE_BIAS);
}
