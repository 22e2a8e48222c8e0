"""The load generator: legal games on real sockets, for far less CPU per move than a server uses.

This is the engine of `rushdeck load` and of the benchmarks, and is not a public API.
"""
