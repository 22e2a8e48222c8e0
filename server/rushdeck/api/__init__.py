"""Starlette routes and the socket: decode, call, encode."""
