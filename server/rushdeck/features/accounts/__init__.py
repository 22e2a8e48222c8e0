"""A player's own account: password, codes, devices, another site's id, export and deletion."""
