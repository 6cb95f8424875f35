"""Votes and agreement figures."""
