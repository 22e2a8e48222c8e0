"""Measurements of Rushdeck. See README.md."""
