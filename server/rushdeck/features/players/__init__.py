"""Who is calling: guests, names, tokens and presence."""
