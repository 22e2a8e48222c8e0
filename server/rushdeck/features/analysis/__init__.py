"""Where each game of a finished race was lost."""
