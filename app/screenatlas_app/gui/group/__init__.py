"""The Group workspace, for annotators."""
