"""Candidate pairs to features. A model lists the stages that it was trained on.

A stage whose name ends in a version, as `wording.v1` does, is a released set: its values never
change, and a better set gets a new name.
"""
