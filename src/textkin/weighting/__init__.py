"""Counts become a Space."""
