"""`rushdeck serve`."""
