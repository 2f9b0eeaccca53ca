"""A review project's file. Linking and training read it too, so this package imports neither."""
