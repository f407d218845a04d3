// Fog, the draw distance and brightness, for fragment shaders. The plain picture is drawn without ADJUSTED.
#ifdef ADJUSTED
in vec3 seen_at;

// 1 where nothing is left to see.
float haze() {
    float away = length(seen_at);
    return max(smoothstep(0.15, 1.0, away / fog_distance), smoothstep(0.88, 1.0, away / draw_distance));
}

vec4 through_air(vec4 colour) {
    float thickness = haze();
    if (thickness >= 1.0) {
        discard;
    }
    return vec4(mix(pow(max(colour.rgb, 0.0), vec3(gamma)), sky, thickness), colour.a);
}
#else
#define haze() 0.0
#define through_air(colour) (colour)
#endif
