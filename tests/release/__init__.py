"""The release guard: nothing that a release offered is lost. See docs/simulation.md."""
