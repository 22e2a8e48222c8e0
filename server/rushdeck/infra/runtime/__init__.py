"""The clock, background work, limits, metrics and messages between processes."""
