"""A player's own account: password, devices, data export and deletion."""
