"""The window: its loop, input, theme, bars, viewport and dialogs."""
