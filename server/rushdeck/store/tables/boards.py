"""Leaderboards and ratings, all derived from the log."""
