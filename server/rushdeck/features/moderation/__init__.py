"""An operator's actions: bans, strikes, rebuilding and pruning."""
