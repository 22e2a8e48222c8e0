"""Reading and changing clubs."""
