"""`explore`: the report's page, with a server on this machine as its source of data."""
