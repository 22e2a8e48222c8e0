"""Tournaments: rounds on shared deals, their entrants and their standings."""
