"""Files, strings and tables become a Corpus."""
