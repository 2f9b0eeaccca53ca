"""Evidence beyond the definitions: relations, synonyms, examples and labels."""
