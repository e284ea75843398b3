"""Did this one candidate write it? The evidence, and its weight as a likelihood ratio."""
