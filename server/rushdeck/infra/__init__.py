"""What any server needs. It imports no feature."""
