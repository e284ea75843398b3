"""What every layer shares: settings, errors, and running blocks of work."""
