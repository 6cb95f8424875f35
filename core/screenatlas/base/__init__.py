"""Small types that every layer shares. Nothing here loads a model."""
