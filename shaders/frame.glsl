// What every scene shader knows about the frame. The layout mirrors engine/gpu/renderer.py.
layout(std140) uniform Frame {
    mat4 view_projection;  // takes positions relative to the eye
    vec3 eye;
    float bias_scale;      // clip-space z for one step of depth bias, at a distance of one tile
    vec4 tint;
    float scroll_ticks;
    float tick;            // negative holds every animation at its first frame
    float plane_limit;
    float extra_bias;
    vec3 map_size;         // this and the rest are for worlds lit by cells
    float grid_level;
    float outside_sky;
    float ambient;
    float daylight;
    float smoothing;       // 1 for smooth light with ambient occlusion, 0 for flat
    float blending;        // 1 in the blended pass
    float fog_distance;    // this and the rest are for shaders compiled with ADJUSTED
    float draw_distance;
    float gamma;
    vec3 sky;
    float hidden;          // a bit for each of four planes, then one for each category
};
