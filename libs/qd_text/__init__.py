"""Text to typed values: the lexicon, numerals, tokens and phrases. It knows nothing of cells."""
