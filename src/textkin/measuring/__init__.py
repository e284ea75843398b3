"""Distances, neighbors and explanations in a Space."""
