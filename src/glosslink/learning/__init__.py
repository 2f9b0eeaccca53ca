"""Gold data, and training, evaluating and reporting on it."""
