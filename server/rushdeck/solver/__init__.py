"""Winning lines, advice and analysis. It knows the rules and nothing else."""

from rushdeck.solver.advice import finishing_moves, is_stuck

__all__ = ["finishing_moves", "is_stuck"]
