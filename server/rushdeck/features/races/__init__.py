"""A race of any kind: its lobby, its deadlines, its log, and who may see what."""
