"""Sequences as poses: frames that move labelled vertices, and curves that move bones."""
