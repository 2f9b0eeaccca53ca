"""The one run from dictionaries to links, with earlier decisions, explanations and clusters."""
