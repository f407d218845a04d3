"""The measurements behind `tilewright bench`. docs/performance.md defines each figure."""
