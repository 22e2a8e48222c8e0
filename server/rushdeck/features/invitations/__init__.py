"""Asking players to a race, and who may ask whom."""
