"""Skill ratings from matchmade races."""
