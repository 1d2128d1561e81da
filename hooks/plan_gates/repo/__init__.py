"""What the commit holds."""
