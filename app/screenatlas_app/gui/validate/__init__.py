"""The Validate workspace, for validators."""
