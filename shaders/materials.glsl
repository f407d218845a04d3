// What is known about each texture. The layout mirrors engine/gpu/textures.py.
uniform samplerBuffer materials;

// Its scroll a tick, whether u is clamped, and its page.
vec4 material_of(int number) {
    return texelFetch(materials, max(number, 0) * 3);
}

// Its corner on the page and its side, in texels, and its last mipmap level.
vec4 patch_of(int number) {
    return texelFetch(materials, max(number, 0) * 3 + 1);
}

// The texture that shows now, of an animation that starts with this one.
int frame_of(int number) {
    vec3 timing = texelFetch(materials, max(number, 0) * 3 + 2).xyz;
    float frame = floor(max(tick, 0.0) / timing.y);
    return number < 0 ? number : number + int(timing.z > 0.0 ? mod(frame + 0.5, timing.x) : min(frame, timing.x - 1.0));
}
