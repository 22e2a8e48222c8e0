"""The servers that Rushdeck is compared with, and how to play on each."""
