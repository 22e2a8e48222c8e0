"""The queue that pairs players by rating."""
