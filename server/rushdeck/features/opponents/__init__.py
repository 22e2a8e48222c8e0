"""Bots and ghosts that the server plays."""
