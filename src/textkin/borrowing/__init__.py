"""What texts have word for word in common: shared passages, and copies of whole texts."""
