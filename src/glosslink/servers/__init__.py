"""The review page, the ELEXIS linking service, and what guards both."""
