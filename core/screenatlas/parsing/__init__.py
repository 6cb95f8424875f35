"""From pixels to elements: boxes, text, visual features and functional types."""
