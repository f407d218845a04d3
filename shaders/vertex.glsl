// What the vertex shaders of the scene share.
#include "frame.glsl"

out vec4 colour;
out vec2 uv;
flat out int layer;  // of the texture, or -1
flat out uint pick;

// For all three corners of a triangle that is left out. Outside the view, it would send its whole batch to be clipped.
const vec4 NOWHERE = vec4(0.0, 0.0, 1.0, 1.0);
const float HEIGHT_SCALE = 65535.0 / 8.0;  // from the height texture to 128ths of a tile

// Depth bias is in 1024ths of a tile. It stands in for the client's painting order among faces in one plane.
const float PLANE_BIAS = 64.0;
const float PRIORITY_BIAS = 4.0;

out vec4 finished;  // position and bias, which only the benchmark's baseline reads

#ifdef ADJUSTED
out vec3 seen_at;
const uint ROOFS = 5u;  // as in engine/world/sight.py
#define plane_shows(plane) ((uint(hidden) >> (plane) & 1u) == 0u)
#define category_shows(category) plane_shows((category) + 4u)
#endif

vec4 project(vec3 from_eye, float bias) {
#ifdef ADJUSTED
    seen_at = from_eye;
#endif
    finished = vec4(from_eye + eye, bias);
    vec4 clip = view_projection * vec4(from_eye, 1.0);
    clip.z -= bias_scale * (bias + extra_bias) / max(clip.w, 1.0);
    return clip;
}
