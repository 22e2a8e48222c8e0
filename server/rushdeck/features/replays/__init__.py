"""Finished races: replaying, exporting and verifying them."""
