#version 330 core
// Pulls the faces of cubes. engine/blocks/scene/cubes.py has the layout.
#include "vertex.glsl"
#include "looks.glsl"
#include "materials.glsl"
#include "light.glsl"

uniform usamplerBuffer ground;

const vec2 CORNERS[6] = vec2[](vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 1), vec2(1, 0), vec2(0, 0));
const vec3 IMAGE_RIGHT[6] = vec3[](
    vec3(1, 0, 0), vec3(-1, 0, 0), vec3(-1, 0, 0), vec3(1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1));
const float CUT_SHADE = 0.3;

vec3 turned(vec3 point, uint turns) {
    point.xz = (turns & 1u) != 0u ? vec2(-point.z, point.x) : point.xz;
    point.xz *= (turns & 2u) != 0u ? -1.0 : 1.0;
    return point;
}

void main() {
    int record = gl_VertexID / 6 * 2;
    uvec2 place = texelFetch(ground, record).xy;
    uvec2 look = texelFetch(ground, record + 1).xy;
    ivec3 cell = ivec3(place.x & 4095u, place.y & 4095u, place.x >> 12u & 4095u);
    int side = int(place.x >> 24u & 7u);
    uint turns = place.x >> 27u & 3u;

    vec2 corner = CORNERS[gl_VertexID % 6];
    vec3 image_up = side < 2 ? vec3(0, 0, -1) : vec3(0, 1, 0);
    vec3 normal = turned(vec3(DIRECTIONS[side]), turns);
    vec3 lean = turned(IMAGE_RIGHT[side] * (corner.x - 0.5) + image_up * (0.5 - corner.y), turns);

    ivec3 front = cell + ivec3(normal);
    uint faced = cell_at(front);
    float light = light_in(front, faced, lean, int(abs(normal.y) + 2.0 * abs(normal.z)));
    light = (faced & SOLID) != 0u ? max(light, CUT_SHADE) : light;  // seen only where the map is cut away
    light = max(light, float(place.x >> 29u & 1u) * brightness(cell_at(cell)));  // a lamp is as bright as its light
    light *= mix(1.0, relief(normal), smoothing);

    colour = vec4(uvec4(look.x) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0 * vec4(vec3(light), 1.0);
    uv = mix(vec2(1.0 / 4096.0), vec2(4095.0 / 4096.0), corner);
    layer = frame_of(int(place.y >> 12u) - 1);
    pick = look.y;
    vec3 local = normal * 0.5 + lean;
    bool shown = float(cell.y) <= plane_limit;
#ifdef LOOKS
    Look style = look_in(row_of(pick));
    local = spun(local, style) * style.scale + style.shift;
    colour.rgb *= style.tint;
    shown = shown && style.shown;
#endif
    gl_Position = shown ? project(vec3(cell) + 0.5 + local - eye, 0.0) : NOWHERE;
}
