"""From vectors to pages: search, grouping and suggestions."""
