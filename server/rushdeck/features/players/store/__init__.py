"""Players, their tokens, and the names that they may take."""
