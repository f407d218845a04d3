"""The object browser."""

from tilewright.editor.panels.objects.panel import register

__all__ = ["register"]
