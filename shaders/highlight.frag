#version 330 core
// Tints and outlines what is hovered or selected. It works on the finished picture and its pick ids,
// so it costs the same whatever is selected.

uniform sampler2D picture;
uniform usampler2D picks;
uniform usamplerBuffer selected;  // a byte for each object handle
uniform usamplerBuffer marked;  // pick ids in ascending order, each with its colour's number
uniform int mark_count;
uniform vec3 mark_colours[3];
uniform uint hovered;
uniform uint selected_tile;
uniform int outline;  // pixels

out vec4 out_colour;

const vec3 HOVER = vec3(1.0);
const vec3 SELECTION = vec3(1.0, 0.68, 0.18);

// Whether a pixel shows something hovered, and something selected.
vec2 marks(ivec2 pixel) {
    uint pick = texelFetch(picks, clamp(pixel, ivec2(0), textureSize(picks, 0) - 1), 0).r;
    bool chosen = texelFetch(selected, int(min(pick, uint(textureSize(selected) - 1)))).r != 0u;
    return pick == 0u ? vec2(0.0) : vec2(pick == hovered, chosen || pick == selected_tile);
}

// A marked thing takes its mark's colour and keeps its shading.
vec3 with_mark(vec3 colour, uint pick) {
    int low = 0;
    for (int high = mark_count; high - low > 1;) {
        int middle = (low + high) / 2;
        if (texelFetch(marked, middle).r <= pick) low = middle; else high = middle;
    }
    uvec2 mark = texelFetch(marked, low).rg;
    float shade = 0.4 + dot(colour, vec3(0.3, 0.6, 0.1));
    return mark.r == pick ? mix(colour, mark_colours[mark.g] * shade, 0.8) : colour;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 inside = marks(pixel);
    vec2 around = max(
        max(marks(pixel + ivec2(outline, 0)), marks(pixel - ivec2(outline, 0))),
        max(marks(pixel + ivec2(0, outline)), marks(pixel - ivec2(0, outline))));
    vec2 strength = mix(around * vec2(0.75, 1.0), vec2(0.14, 0.2), inside);
    vec3 colour = texelFetch(picture, pixel, 0).rgb;
    if (mark_count > 0) colour = with_mark(colour, texelFetch(picks, pixel, 0).r);
    colour = mix(colour, HOVER, strength.x);
    out_colour = vec4(mix(colour, SELECTION, strength.y), 1.0);
}
