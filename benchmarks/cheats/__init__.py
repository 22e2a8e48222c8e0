"""Simulated cheats and honest players, judged by the server's own code."""
