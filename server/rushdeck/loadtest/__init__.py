"""A measured load: legal games on real sockets, at far less cost a move than a server's.

This is the engine of `rushdeck load` and of the benchmarks, and no part of the client's public API.
"""
