"""The Preview workspace, for designers."""
