"""Reading and changing tournaments."""
