"""Getting pictures and recordings out of files."""
