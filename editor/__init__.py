"""The application: window, tools, panels, plugins and command line."""
