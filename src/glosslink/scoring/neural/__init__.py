"""The papers' neural scorers. Only `settings` and `stages` can be imported without PyTorch."""
