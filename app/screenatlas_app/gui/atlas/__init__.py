"""Seeing an app whole: its map, its flow, and the progress of all apps."""
