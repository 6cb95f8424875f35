"""The window. Its process loads no model."""
