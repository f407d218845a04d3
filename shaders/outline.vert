#version 330 core
// A ribbon of even width on the screen along each edge of the selected area.

uniform isamplerBuffer edges;  // a low corner in cells, and an axis
uniform sampler2DArray heights;
uniform mat4 view_projection;  // takes positions relative to the eye
uniform vec3 eye;
uniform vec2 half_width;       // in clip space
uniform bool draped;           // whether cells are plane, x, y on a height field

const float HEIGHT_SCALE = 65535.0 / 8.0;  // as in vertex.glsl
const float NEAREST = 0.05;
const vec2 CORNERS[6] = vec2[](vec2(0, -1), vec2(1, -1), vec2(1, 1), vec2(0, -1), vec2(1, 1), vec2(0, 1));

vec4 projected(vec3 corner) {
    if (draped) {
        float side = float(textureSize(heights, 0).x);
        float height = textureLod(heights, vec3((mod(corner.zy, side) + 0.5) / side, corner.x), 0.0).r;
        corner = vec3(corner.y, height * HEIGHT_SCALE / 128.0, -corner.z);
    }
    return view_projection * vec4(corner - eye, 1.0);
}

void main() {
    ivec4 edge = texelFetch(edges, gl_VertexID / 6);
    vec4 from = projected(vec3(edge.xyz));
    vec4 to = projected(vec3(edge.xyz) + vec3(equal(ivec3(edge.w), ivec3(0, 1, 2))));
    if (max(from.w, to.w) <= NEAREST) {
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }
    if (from.w < NEAREST) from = mix(from, to, (NEAREST - from.w) / (to.w - from.w));
    if (to.w < NEAREST) to = mix(to, from, (NEAREST - to.w) / (from.w - to.w));

    vec2 start = from.xy / from.w, end = to.xy / to.w, corner = CORNERS[gl_VertexID % 6];
    vec2 along = normalize((end - start) / half_width + vec2(1e-6, 0.0));
    vec2 offset = along * (corner.x - 0.5) + vec2(-along.y, along.x) * corner.y;
    gl_Position = vec4(mix(start, end, corner.x) + offset * half_width, 0.0, 1.0);
}
