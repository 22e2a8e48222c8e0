"""The real service and store, under seeded faults and on virtual time. See docs/simulation.md."""
