"""Winning lines, advice and analysis. It knows the rules and nothing else."""
