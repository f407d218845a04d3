// How entities are shown apart from what the map says. engine/gpu/look_buffer.py writes the words: the count of rows,
// the bits of the hash table, where the columns start, the spawned
// entities' clock, and the tiles that are shown. Then come the hash table and the columns: position, rotation, scale,
// tint and flags.
#ifdef LOOKS
uniform usamplerBuffer looks;

struct Look {
    vec3 shift;
    vec2 spin;  // the cosine and sine of its rotation
    float scale;
    vec3 tint;
    bool shown;
    uint plane;
};

int look_word(int place) {
    return int(texelFetch(looks, place).r);
}

float look_number(int place) {
    return uintBitsToFloat(texelFetch(looks, place).r);
}

// Row 0 changes nothing.
int row_of(uint pick_id) {
    int bits = look_word(1);
    int place = bits == 0 ? 0 : int(pick_id * 0x9E3779B1u >> uint(32 - bits));
    int row = look_word(9 + 2 * place);
    while (row != 0 && uint(look_word(8 + 2 * place)) != pick_id) {
        place = (place + 1) & ((1 << bits) - 1);
        row = look_word(9 + 2 * place);
    }
    return row;
}

Look look_in(int row) {
    if (row == 0) {
        return Look(vec3(0.0), vec2(1.0, 0.0), 1.0, vec3(1.0), true, 0u);
    }
    int rows = look_word(0);
    int start = look_word(2);
    vec3 shift = vec3(look_number(start + 3 * row), look_number(start + 3 * row + 1), look_number(start + 3 * row + 2));
#ifndef CELLS
    shift = vec3(shift.x, shift.z, -shift.y);
#endif
    int rest = start + 3 * rows + row;
    float angle = mod(look_number(rest), 4.0) * radians(90.0);
    uvec4 colour = uvec4(look_word(rest + 2 * rows)) >> uvec4(24u, 16u, 8u, 0u) & 255u;
    uint flags = uint(look_word(rest + 3 * rows));
    bool shown = (flags & 1u) != 0u && colour.a != 0u;
    return Look(shift, vec2(cos(angle), sin(angle)), look_number(rest + rows), vec3(colour.rgb) / 255.0, shown, flags >> 1u);
}

// Clockwise from above.
vec3 spun(vec3 point, Look look) {
    return vec3(point.x * look.spin.x - point.z * look.spin.y, point.y, point.x * look.spin.y + point.z * look.spin.x);
}

// The height texture knows only the ground that is shown.
bool over_ground(vec3 point) {
    vec2 tile = vec2(point.x, -point.z);
    return all(greaterThanEqual(tile, vec2(look_word(4), look_word(5)))) && all(lessThan(tile, vec2(look_word(6), look_word(7))));
}
#endif
