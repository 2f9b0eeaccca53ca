"""The notations that formats are built on. Each reads a `Source` piece by piece."""
