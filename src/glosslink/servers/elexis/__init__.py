"""The ELEXIS linking API: a queue of jobs, and workers that call the Python API."""
