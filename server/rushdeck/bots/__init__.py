"""Choosing a move from a visible board."""

from rushdeck.bots.bot import STRENGTHS, Bot
from rushdeck.bots.pace import think_time_s

__all__ = ["STRENGTHS", "Bot", "think_time_s"]
