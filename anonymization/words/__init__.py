"""Judge single words: what the lexicons know, how a word looks, and its sentence."""
