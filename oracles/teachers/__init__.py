"""Each teacher is a target, a cache over it, and a chain of equivalence oracles."""
