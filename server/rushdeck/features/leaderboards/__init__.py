"""Results, ranked by day, week, month, time and rating."""
