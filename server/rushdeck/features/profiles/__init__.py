"""What anybody may know about a player."""
