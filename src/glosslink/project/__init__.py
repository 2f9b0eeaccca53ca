"""A review project: one SQLite file with the senses, the proposals and the log of decisions."""
