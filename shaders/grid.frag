#version 330 core
#include "frame.glsl"
#include "air.glsl"

in vec2 uv;

layout(location = 0) out vec4 out_colour;

// Lines a pixel wide every `spacing` cells, which fade as they crowd together.
float lines(float spacing) {
    vec2 pixel = fwidth(uv);
    vec2 gap = abs(fract(uv / spacing + 0.5) - 0.5) * spacing / pixel;
    return (1.0 - min(min(gap.x, gap.y), 1.0)) * smoothstep(3.0, 14.0, spacing / max(pixel.x, pixel.y));
}

void main() {
    vec2 inward = min(uv, map_size.xz - uv) / fwidth(uv);
    float edge = min(inward.x, inward.y);
    float strength = max(max(0.14 * lines(1.0), 0.26 * lines(8.0)) + 0.03, 0.6 * (1.5 - edge));
    out_colour = vec4(0.8, 0.87, 1.0, min(strength, 0.6) * clamp(edge + 1.0, 0.0, 1.0) * (1.0 - haze()));
}
