"""What every part builds on: stages, threads, extras and arrays."""
