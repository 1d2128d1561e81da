"""Closes plans: works out the whole change, proves it harmless, and only then writes it."""
