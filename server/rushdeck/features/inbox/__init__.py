"""What waits for a player, over REST and on a socket of its own."""
