"""Web sites as sources of posts: which files are published, under what key, and in what language."""
