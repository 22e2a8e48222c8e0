"""The games on offer, and the pool of deals that the solver has proven winnable."""
