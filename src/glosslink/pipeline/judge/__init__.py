"""A language model reads the entries that the scorer is least sure of."""
