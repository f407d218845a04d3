#version 330 core
// A diamond that faces the eye for each object that cannot be seen. engine/world/batch.py has the layout.
#define ADJUSTED
#include "vertex.glsl"

uniform usamplerBuffer markers;
uniform sampler2DArray heights;
uniform vec3 swatches[4];

const vec2 CORNERS[6] = vec2[](vec2(-1, 0), vec2(0, -1), vec2(1, 0), vec2(-1, 0), vec2(1, 0), vec2(0, 1));
const float LIFT = 0.35;
const float RADIUS = 0.24;
const vec2 SIZES = vec2(0.018, 0.036);  // the least and most of half the picture's height that the radius may be
const float SMALLEST = 0.004;  // one that would be smaller than this is left out
const float SHOW_THROUGH = 1024.0;  // a sound often lies inside what makes it

void main() {
    uvec4 marker = texelFetch(markers, gl_VertexID / 6);
    vec2 place = uintBitsToFloat(marker.xy);
    uint plane = marker.w & 255u;
    float side = float(textureSize(heights, 0).x);
    float height = textureLod(heights, vec3((mod(place.yx, side) + 0.5) / side, plane), 0.0).r * HEIGHT_SCALE / 128.0;
    vec4 middle = project(vec3(place.x, height + LIFT, -place.y) - eye, SHOW_THROUGH);

    mat4 rows = transpose(view_projection);
    vec2 zoom = vec2(length(rows[0].xyz), length(rows[1].xyz));
    float size = RADIUS * zoom.y / middle.w;
    uv = CORNERS[gl_VertexID % 6];
    colour = vec4(swatches[marker.w >> 16u & 3u], 1.0);
    pick = marker.z;
    vec2 radius = vec2(zoom.x / zoom.y, 1.0) * clamp(size, SIZES.x, SIZES.y);
    middle.xy += (uv + vec2(int(marker.w) >> 24, 0)) * radius * middle.w;
    bool shown = size > SMALLEST && float(marker.w >> 8u & 255u) <= plane_limit && plane_shows(plane);
    gl_Position = shown ? middle : NOWHERE;
}
