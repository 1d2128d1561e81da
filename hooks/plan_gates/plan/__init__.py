"""What a plan's text says. Nothing here looks at the repository."""
