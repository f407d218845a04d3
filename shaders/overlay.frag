#version 330 core
// Paints the overlays that are defined. Lines are measured in pixels, and fade as they crowd together.
#define ADJUSTED
#include "frame.glsl"
#include "air.glsl"

uniform sampler2D depths;
uniform usampler2D picks;
uniform float point;  // pixels
uniform vec3 swatches[17];  // the tables of engine/world/sight.py, end to end

const int BORDERS = 0, RAMP = 2, FLAG_COLOURS = 7;
const int BY_FLOOR = 12, BY_OBJECT = 13, BY_DECORATION = 14, WALL = 15, SHOT_PAST = 16;
const vec2 WAYS[8] = vec2[](  // to the corners and edges of a tile, in the order of their bits
    vec2(-1, 1), vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(1, -1), vec2(0, -1), vec2(-1, -1), vec2(-1, 0));

in vec2 uv;  // tiles within the region
in float height;
flat in uint word;
flat in int layer;
flat in uint pick;

layout(location = 0) out vec4 out_colour;  // multiplied by alpha

vec2 pixel;  // its size in tiles

void paint(vec3 colour, float alpha) {
    out_colour = mix(out_colour, vec4(colour, 1.0), alpha);
}

float stroke(float pixels_away, float width) {
    return clamp(0.5 * width * point + 0.5 - pixels_away, 0.0, 1.0);
}

float lines(float spacing, float width) {
    vec2 gap = abs(fract(uv / spacing + 0.5) - 0.5) * spacing / pixel;
    vec2 room = smoothstep(2.0, 8.0, spacing / pixel / point);
    return max(stroke(gap.x, width) * room.x, stroke(gap.y, width) * room.y);
}

float contours(float spacing, float width) {
    float slope = max(length(vec2(dFdx(height), dFdy(height))), 1e-4);
    // Half a unit off, or level ground at a round height would be all line.
    float gap = abs(fract((height + 0.5) / spacing + 0.5) - 0.5) * spacing / slope;
    return stroke(gap, width) * smoothstep(3.0, 9.0, spacing / slope / point);
}

// How much of this pixel a rectangle of the tile covers.
float inside(vec2 at, vec2 low, vec2 high) {
    vec2 cover = clamp(min(at - low, high - at) / pixel + 0.5, 0.0, 1.0);
    return cover.x * cover.y;
}

// A band for each flag that is set.
vec4 flag_bands(vec2 at) {
    uint flags = word >> 24u & 31u;
    float count = dot(vec4(uvec4(flags) >> uvec4(0u, 1u, 2u, 3u) & 1u), vec4(1.0)) + float(flags >> 4u);
    float band = 0.0;
    vec4 bands = vec4(0.0);
    for (int bit = 0; bit < 5; bit++) {
        if ((flags >> uint(bit) & 1u) != 0u) {
            float begun = band == 0.0 ? 1.0 : clamp((at.x - band / count) / pixel.x + 0.5, 0.0, 1.0);
            bands = mix(bands, vec4(swatches[FLAG_COLOURS + bit], 1.0), begun);
            band++;
        }
    }
    return bands;
}

// What covers the tile is a square with a rim. Walls lie along their edges, or in their corners.
void paint_collision(vec2 at) {
    float near = smoothstep(3.0, 9.0, 1.0 / max(pixel.x, pixel.y));
    if ((word & 0x240100u) != 0u) {
        int cause = (word & 0x100u) != 0u ? ((word & 0x20000u) != 0u ? BY_OBJECT : SHOT_PAST) : BY_DECORATION;
        vec3 colour = swatches[(word & 0x200000u) != 0u ? BY_FLOOR : cause];
        float square = inside(at, vec2(0.08), vec2(0.92));
        float hollow = inside(at, 0.08 + 1.5 * point * pixel, 0.92 - 1.5 * point * pixel);
        paint(colour, mix(0.55, square * mix(0.95, 0.4, hollow), near));
    }
    vec2 thick = clamp(1.2 * point * pixel, 0.07, 0.5);
    for (int side = 0; side < 8; side++) {
        vec2 way = WAYS[side];
        vec2 depth = (side & 1) == 0 ? 2.0 * thick : thick;
        vec2 cover = clamp((depth - 0.5 + way * (at - 0.5)) / pixel + 0.5, 0.0, 1.0);
        cover = mix(vec2(1.0), cover, abs(way));
        vec3 colour = swatches[(word >> uint(side + 9) & 1u) != 0u ? WALL : SHOT_PAST];
        paint(colour, cover.x * cover.y * float(word >> uint(side) & 1u));
    }
}

void main() {
    pixel = max(vec2(length(vec2(dFdx(uv.x), dFdy(uv.x))), length(vec2(dFdx(uv.y), dFdy(uv.y)))), 1e-6);
    ivec2 tile = ivec2(pick >> 14u, pick & 0x3FFFu);
    vec2 at = uv - vec2(tile & 63);

    // Hills hide the sheet. Objects and other planes only dim what tells of the tiles beneath them.
    uint front = texelFetch(picks, ivec2(gl_FragCoord.xy), 0).r;
    bool own_ground = front >> 28u == uint(8 + layer);
    ivec2 apart = abs(ivec2(front >> 14u & 0x3FFFu, front & 0x3FFFu) - tile);
    bool seen = gl_FragCoord.z <= texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    seen = seen || own_ground && max(apart.x, apart.y) < 2;
    float bare = float(seen);
    float through = seen ? 1.0 : (own_ground ? 0.0 : 0.42);

    out_colour = vec4(0.0);
#ifdef HEIGHTS
    float rung = clamp(height < 256.0 ? height / 256.0 : log2(max(height, 1.0) / 128.0), 0.0, 3.999);
    paint(mix(swatches[RAMP + int(rung)], swatches[RAMP + int(rung) + 1], fract(rung)), 0.5 * bare);
    paint(vec3(0.04), max(0.4 * contours(32.0, 1.0), 0.8 * contours(128.0, 1.6)) * bare);
#endif
#ifdef FLAGS
    vec4 flagged = flag_bands(at);
    paint(flagged.rgb, 0.5 * flagged.a * through);
#endif
#ifdef GRID
    paint(vec3(1.0), 0.34 * lines(1.0, 1.0) * bare);
#endif
#ifdef CHUNKS
    paint(swatches[BORDERS], 0.85 * lines(8.0, 1.6) * through);
#endif
#ifdef REGIONS
    paint(swatches[BORDERS + 1], lines(64.0, 2.4) * sqrt(through));
#endif
#ifdef COLLISION
    paint_collision(at);
    out_colour *= through;
#endif
    out_colour *= 1.0 - haze();
}
