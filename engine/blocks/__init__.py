"""Block maps: 3D grids of cubes and models. Y is up, north is -Z, and a cell is one unit."""
