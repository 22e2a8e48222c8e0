"""The terminal game: `rushdeck play`, and the modules that only it uses."""
