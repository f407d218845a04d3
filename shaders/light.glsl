// The light of cells. A cell is (all sides opaque << 14 | closed boundaries << 8 | sky << 4 | tile light).
uniform usamplerBuffer light_pages;
uniform usamplerBuffer light_bricks;

const uint STORED = 65536u;
const uint SOLID = 16384u;
const float OCCLUSION = 0.55;  // how dark a corner would be with nothing open around it

// Sides in the order of engine/blocks/sides.py.
const ivec3 DIRECTIONS[6] = ivec3[](
    ivec3(0, 1, 0), ivec3(0, -1, 0), ivec3(0, 0, -1), ivec3(0, 0, 1), ivec3(-1, 0, 0), ivec3(1, 0, 0));

uint cell_at(ivec3 cell) {
    ivec3 size = ivec3(map_size);
    ivec3 inside = clamp(cell, ivec3(0), size - 1);
    ivec3 grid = (size + 31) >> 5;
    ivec3 brick = inside >> 5;
    ivec3 within = inside & 31;
    uint page = texelFetch(light_pages, (brick.x * grid.y + brick.y) * grid.z + brick.z).r;
    int place = int(max(page, STORED) - STORED) << 15 | within.x << 10 | within.y << 5 | within.z;
    uint value = page < STORED ? page : texelFetch(light_bricks, place).r;
    return inside == cell ? value : uint(outside_sky) << 4u;
}

float brightness(uint cell) {
    float level = max(max(float(cell >> 4u & 15u) * daylight, float(cell & 15u)), ambient);
    return min(pow(max(level, 1e-4) / 16.0, 1.4) + 0.086, 1.0);
}

bool open_toward(uint cell, int side) {
    return (cell >> uint(8 + side) & 1u) == 0u;
}

int side_along(int axis, float amount) {
    return axis == 1 ? int(amount < 0.0) : (axis == 2 ? 2 : 4) + int(amount >= 0.0);
}

// The light at `lean` from the centre of a cell, on a surface that faces along `axis`. It mixes in those of the
// three cells beside that can be reached, so none comes through a wall, and darkens by those that cannot.
float light_in(ivec3 cell, uint own, vec3 lean, int axis) {
    if (smoothing == 0.0) {
        return brightness(own);
    }
    int first_axis = (axis + 1) % 3;
    int second_axis = (axis + 2) % 3;
    int first_side = side_along(first_axis, lean[first_axis]);
    int second_side = side_along(second_axis, lean[second_axis]);
    uint first = cell_at(cell + DIRECTIONS[first_side]);
    uint second = cell_at(cell + DIRECTIONS[second_side]);
    uint across = cell_at(cell + DIRECTIONS[first_side] + DIRECTIONS[second_side]);
    bool first_open = open_toward(own, first_side);
    bool second_open = open_toward(own, second_side);
    bool across_open = first_open && open_toward(first, second_side) || second_open && open_toward(second, first_side);

    vec2 share = min(abs(vec2(lean[first_axis], lean[second_axis])), 0.5);
    vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(1.0 - share.yy, share.yy);
    weights *= vec4(true, first_open, second_open, across_open);
    float open = dot(weights, vec4(1.0));
    vec4 levels = vec4(brightness(own), brightness(first), brightness(second), brightness(across));
    return dot(weights, levels) / open * mix(1.0, open, OCCLUSION);
}

// Shades by direction, so that shapes show in even light. Faces that look up are untouched.
float relief(vec3 normal) {
    return dot(normal * normal, vec3(0.74, normal.y > 0.0 ? 1.0 : 0.62, 0.87));
}
