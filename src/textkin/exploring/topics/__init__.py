"""What a corpus is about: groups of texts, the words that name them, and their rise and fall."""
