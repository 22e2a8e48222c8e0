"""Players' reports of a result or a name."""
