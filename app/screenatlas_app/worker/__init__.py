"""What runs in the window's worker processes. The window names these tasks and never imports them."""
