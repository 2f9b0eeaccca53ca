"""Why a pair was linked, in plain words."""
