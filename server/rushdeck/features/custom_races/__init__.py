"""Races that players set up themselves, and rematches."""
