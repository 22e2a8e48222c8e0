"""Reports, and what moderators see and do."""
