"""A child process for long computations."""
