"""Lazy answers about the repository. Nothing here reads a plan's wording."""
