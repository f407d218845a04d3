"""Models as the renderer takes them: ordered, turned, recoloured and lit, each built once."""
