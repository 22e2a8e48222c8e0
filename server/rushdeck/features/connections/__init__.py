"""Who has a socket open, across every process."""
