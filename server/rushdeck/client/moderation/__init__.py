"""The routes about reports and moderation."""
