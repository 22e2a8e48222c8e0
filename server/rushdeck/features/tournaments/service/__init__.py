"""What organisers, entrants and time do."""
