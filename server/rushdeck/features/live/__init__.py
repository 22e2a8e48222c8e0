"""Play as it happens: moves, sockets and spectators."""
