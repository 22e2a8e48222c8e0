"""Matches to watch, and results to announce."""
