"""ViMo: the STR, its symbols, rendering, and predictors."""
