"""Writing cells so that tiles which take several of them stay whole."""
