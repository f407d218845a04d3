#version 330 core
// Pulls the triangles of tiles, and gives them height and light from the height field as the client would.
// A triangle is (level << 30 | plane << 28 | x << 14 | y,
// roof << 31 | textured << 28 | colour << 12 | three 4-bit points).
#include "vertex.glsl"
#include "looks.glsl"

uniform usamplerBuffer ground;
uniform samplerBuffer palette;
uniform sampler2DArray heights;
uniform sampler2DArray shadows;

int height_at(ivec2 corner, int plane) {
    ivec2 texel = corner.yx & (textureSize(heights, 0).x - 1);
    return int(texelFetch(heights, ivec3(texel, plane), 0).r * HEIGHT_SCALE + 0.5);
}

// Division toward zero. GLSL leaves that of negative integers undefined.
int divide(int a, int b) {
    return sign(a) * (abs(a) / b);
}

int light_at(ivec2 corner, int plane) {
    int east = height_at(corner - ivec2(1, 0), plane) - height_at(corner + ivec2(1, 0), plane);
    int north = height_at(corner - ivec2(0, 1), plane) - height_at(corner + ivec2(0, 1), plane);
    int square = east * east + north * north + 65536;
    int span = int(sqrt(float(square)) + 0.5);
    span -= int(span * span > square);
    int sun = 96 + divide(-50 * (divide(256 * east, span) + divide(256 * north, span)) - 10 * (65536 / span), 213);
    ivec2 texel = corner.yx & (textureSize(shadows, 0).x - 1);
    return sun - int(texelFetch(shadows, ivec3(texel, plane), 0).r * 255.0 + 0.5);
}

// Corners run clockwise from the south-west.
ivec2 tile_corner(int number) {
    return ivec2(number >> 1 & 1, (number + 1) >> 1 & 1);
}

void main() {
    uvec2 triangle = texelFetch(ground, gl_VertexID / 3).xy;
    int plane = int(triangle.x >> 28u & 3u);
    ivec2 tile = ivec2(triangle.x >> 14u & 0x3FFFu, triangle.x & 0x3FFFu);
    int point = int(triangle.y >> uint(gl_VertexID % 3 * 4) & 15u);
    int paint = int(triangle.y >> 12u & 0xFFFFu);

    // Points come in fours: corners, middles of edges, those moved halfway in, and corners moved halfway in.
#ifdef PLAIN
    const bool textured = false;
    const int ring = 0;
#else
    bool textured = (triangle.y & 0x10000000u) != 0u;
    int ring = point >> 2;
#endif
    ivec2 first = tile_corner(point & 3);
    ivec2 second = ring == 1 || ring == 2 ? tile_corner((point + 3) & 3) : first;
    vec2 within = vec2(first + second) / 2.0;
    within = ring >= 2 ? within / 2.0 + 0.25 : within;

    ivec2 light = ivec2(light_at(tile + first, plane));
    float height = float(height_at(tile + first, plane));
    if (second != first) {
        light.y = light_at(tile + second, plane);
        height = (height + float(height_at(tile + second, plane))) / 2.0;
    }
    ivec2 shaded = clamp((textured ? 128 : paint & 127) * max(light, 0) >> 7, 2, 126);
    int lightness = (shaded.x + shaded.y) >> 1;

    colour = textured ? vec4(vec3(float(lightness) / 127.5), 1.0) : texelFetch(palette, (paint & 0xFF80) + lightness);
    uv = within;
    layer = textured ? min(paint, 1022) : -1;
    pick = triangle.x & 0x3FFFFFFFu | 0x80000000u;

    vec2 place = vec2(tile) + within;
    vec3 position = vec3(place.x, height / 128.0, -place.y);
#ifdef LOOKS
    Look style = look_in(row_of(pick));
    position += style.shift;
    colour.rgb *= style.tint;
#endif
    gl_Position = float(triangle.x >> 30u) <= plane_limit ? project(position - eye, float(plane) * PLANE_BIAS) : NOWHERE;
#ifdef LOOKS
    gl_Position = style.shown ? gl_Position : NOWHERE;
#endif
#ifdef ADJUSTED
    gl_Position = plane_shows(uint(plane)) && (triangle.y >> 31u == 0u || category_shows(ROOFS)) ? gl_Position : NOWHERE;
#endif
}
