"""Reports. Each is a list of blocks, so that the window, the HTML file and the PDF say the same."""
