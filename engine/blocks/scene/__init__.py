"""How a block map becomes meshes. Light is not in them: the GPU looks it up for each vertex."""
