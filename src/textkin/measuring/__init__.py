"""Distances between the rows of a matrix. Nothing here knows of texts."""
