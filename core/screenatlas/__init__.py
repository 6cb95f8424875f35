"""ScreenAtlas."""
