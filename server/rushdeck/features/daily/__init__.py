"""The daily challenge: one deal per day, and one attempt per player."""
