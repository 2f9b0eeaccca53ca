"""What the review page and the linking service share: listening, and guarding."""
