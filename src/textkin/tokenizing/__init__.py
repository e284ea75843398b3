"""Text becomes tokens, by one set of word rules."""
