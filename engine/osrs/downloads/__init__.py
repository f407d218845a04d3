"""Getting a cache: from the public archives on the web, or as a copy of a game client's own."""
