"""Systems under learning: what one call to a black box does."""
