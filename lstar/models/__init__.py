"""What can be learned. `protocol` says what a model is, and `kinds` lists the kinds."""
