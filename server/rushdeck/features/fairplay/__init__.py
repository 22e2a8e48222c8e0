"""Flags for results that no person could have played, and evidence about doubtful ones."""
