"""Settings, named systems, and the models that are stored or shipped."""
