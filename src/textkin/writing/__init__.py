"""Results become text and files."""
