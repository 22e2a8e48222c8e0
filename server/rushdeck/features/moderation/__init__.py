"""What moderators and the operator see and do: strikes, bans, rebuilding and pruning."""
