"""One small reader for each format. `catalog` lists them and tells them apart."""
