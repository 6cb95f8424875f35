"""The Model workspace: train on the project's labels, compare, and choose."""
