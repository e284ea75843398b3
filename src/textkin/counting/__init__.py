"""A Corpus becomes Counts."""
