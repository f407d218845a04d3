#version 330 core
// Pulls the corners of meshes by cluster. There are no vertex attributes; engine/world/batch.py has the layouts.
#include "vertex.glsl"
#include "looks.glsl"

uniform usamplerBuffer clusters;
uniform usamplerBuffer instances;
uniform usamplerBuffer corners;
uniform isamplerBuffer points;
uniform samplerBuffer colours;
uniform usamplerBuffer timeline;

const int CLUSTER_CORNERS = 24;
const float UNSEEN = 1.5 / 255.0;  // an alpha that hides a face. It is so at all of its corners or none
const uint ON_ROOF = 4u, HAS_ROW = 8u, GROUNDED = 16u;

vec2 two_shorts(uint word) {
    return vec2(int(word << 16u) >> 16, int(word) >> 16);
}

vec3 turned(vec3 point, vec4 turn) {
    return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

#ifdef CELLS
#include "materials.glsl"
#include "light.glsl"

const uint GLOWS = 8192u;
const float OBJECT_BIAS = 4.0;  // as in engine/blocks/scene/mesher.py. Tiles have less

vec3 unpacked_normal(int word) {
    return normalize(vec3(ivec3(word) >> ivec3(0, 5, 10) & 31) - 15.0);
}

// A vertex on a boundary counts as lying in the cell that it faces, on the side nearer to its own piece.
float light_of(vec3 origin, vec3 local, vec3 normal) {
    vec3 inward = clamp(-local, -0.06, 0.06);
    vec3 probe = origin + local + normal * 0.04 + inward - normal * dot(inward, normal);
    ivec3 cell = ivec3(floor(probe));
    uint own = cell_at(cell);
    vec3 size = abs(normal);
    int axis = size.y >= max(size.x, size.z) ? 1 : (size.x > size.z ? 0 : 2);
    int side = side_along(axis, normal[axis]);
    if ((own & SOLID) != 0u) {
        cell = cell == ivec3(floor(origin)) ? cell + DIRECTIONS[side] : ivec3(floor(origin));
        own = cell_at(cell);
    }
    // The sides of a pillar or trunk see the next cell, not the shade that the piece casts inside itself.
    uint faced = cell_at(cell + DIRECTIONS[side]);
    if (axis != 1 && open_toward(own, side) && brightness(faced) > 1.25 * brightness(own)) {
        cell += DIRECTIONS[side];
        own = faced;
    }
    return light_in(cell, own, origin + local - vec3(cell) - 0.5, axis);
}
#else
uniform sampler2DArray heights;

// The height texture wraps around, so it holds whichever regions are loaded. Its s runs north and its t east.
float ground_at(vec2 origin, vec2 offset, float plane) {
    float side = float(textureSize(heights, 0).x);
    vec2 tile = mod(vec2(-origin.y, origin.x), side) + vec2(-offset.y, offset.x) + 0.5;
    return textureLod(heights, vec3(tile / side, plane), 0.0).r * (HEIGHT_SCALE / 128.0);
}
#endif

void main() {
    uvec2 cluster = texelFetch(clusters, gl_VertexID / CLUSTER_CORNERS).xy;
    int within = gl_VertexID % CLUSTER_CORNERS;
    int live = int(cluster.y >> 27u);
    uint corner_number = (cluster.y & 0x7FFFFFFu) + uint(min(within, live - 1));

    int record = int(cluster.x) * 4;
    uvec4 place = texelFetch(instances, record);
    uvec4 mesh = texelFetch(instances, record + 1);
    uvec4 look = texelFetch(instances, record + 2);
    uvec4 motion = texelFetch(instances, record + 3);
    vec3 origin = uintBitsToFloat(place.xyz);
    uint flags = place.w;

    uvec2 pose = uvec2(0u);
#ifndef PLAIN
    float clock = tick;
#ifdef LOOKS
    clock = (flags & HAS_ROW) != 0u ? float(look_word(3)) : tick;
#endif
    if (motion.x != 0u && clock >= 0.0) {
        uvec2 loop = texelFetch(timeline, int(motion.x)).xy;
        uint now = uint(clock) + motion.y;
        now = now < loop.y ? now : loop.x + (now - loop.x) % (loop.y - loop.x);
        pose = texelFetch(timeline, int(motion.x + 1u + now)).xy;
    }
#endif

    uvec4 corner = texelFetch(corners, int(mesh.x + corner_number));
    ivec4 point = texelFetch(points, int(mesh.y + pose.x + corner.x));
    vec3 local = vec3(point.xyz) * uintBitsToFloat(look.z);
    vec4 turn = vec4(two_shorts(look.x), two_shorts(look.y)) / 32767.0;
    vec4 own_tint = vec4(uvec4(look.w) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;
    colour = texelFetch(colours, int(mesh.z + pose.y + corner_number));
    bool shown = within < live && min(colour.a, own_tint.a) > UNSEEN;
    colour *= own_tint;
    uv = two_shorts(corner.z | corner.w << 16u);
    pick = mesh.w;
    float bias = float(flags >> 8u & 255u);

#ifdef LOOKS
    bool spawned = (flags & HAS_ROW) != 0u;
    Look style = look_in(spawned ? int(pick) : row_of(pick));
    origin += style.shift;
    local = spun(local, style) * style.scale;
    colour.rgb *= style.tint;
    shown = shown && style.shown;
    if (spawned) {
        pick = 0u;
#ifdef CELLS
        flags |= uint(clamp(origin.y, 0.0, 4095.0)) << 16u;
#else
        flags |= style.plane | style.plane << 16u;
        shown = shown && over_ground(origin);
#endif
    }
#endif

#ifdef CELLS
    turn = normalize(turn);
    local = turned(local, turn);
    vec3 normal = turned(unpacked_normal(point.w), turn);
#ifdef LOOKS
    normal = spun(normal, style);
#endif
    if ((corner.y & GLOWS) == 0u) {
        colour.rgb *= relief(normal) * ((flags & GROUNDED) != 0u ? light_of(origin, local, normal) : 1.0);
    }
    // The rim of a floor ends at its neighbour's top. With more bias than that has, it would show as a dotted seam.
    bool rim = bias < OBJECT_BIAS && abs(dot(local.xz, normal.xz) - 0.5) < 0.002;
    bias -= rim ? OBJECT_BIAS : 0.0;
    uv *= exp2(float(corner.y >> 14u) * 3.0 - 14.0);
    layer = frame_of(int(corner.y & 8191u) - 1);
#else
    float plane = float(flags & 3u);
    float rise = 0.0;
    if ((flags & GROUNDED) != 0u) {
        vec2 anchor = two_shorts(motion.z) / 128.0;
        float bend = uintBitsToFloat(motion.w);
        // A point that follows only in part reads the ground part of the way out, which saves a second lookup.
        float follow = bend > 0.0 ? max(1.0 - local.y / bend, 0.0) : 0.0;
        rise = ground_at(origin.xz, anchor + local.xz * follow, plane);
    }
    local = turned(local, turn) + vec3(0.0, rise, 0.0);
    uv /= 1024.0;
    layer = int(corner.y & 1023u) - 1;
    bias += plane * PLANE_BIAS + float(corner.y >> 10u) * PRIORITY_BIAS;
#endif

    shown = shown && float(flags >> 16u) <= plane_limit;
#ifdef ADJUSTED
    shown = shown && plane_shows(flags & 3u) && ((flags & HAS_ROW) != 0u || category_shows(flags >> 5u & 7u));
    shown = shown && ((flags & ON_ROOF) == 0u || category_shows(ROOFS));
#endif
    gl_Position = shown ? project(origin - eye + local, bias) : NOWHERE;
}
