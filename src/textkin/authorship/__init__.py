"""Who wrote it, and how well a method can tell. These studies draw nothing."""
