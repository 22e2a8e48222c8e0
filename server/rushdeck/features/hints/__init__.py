"""Suggested moves in practice, from the cards that the player can see."""
