"""One folder for each feature. `pyproject.toml` says which may import which."""
