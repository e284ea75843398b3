"""Strings become vectors, by a pretrained model. Its libraries are an extra, and are imported when needed."""
