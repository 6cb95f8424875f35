"""Validation studies: their design, task and answer files, agreement figures and reports."""
