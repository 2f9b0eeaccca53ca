"""Features to probabilities."""
