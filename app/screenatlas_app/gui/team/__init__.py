"""Exports, hand-offs, merging and deciding conflicts."""
