"""What a player can do, once for both transports, and what the server does by itself."""
