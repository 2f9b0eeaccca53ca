"""A review project's file. Linking and training read it too, so it imports neither."""
