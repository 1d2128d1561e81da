"""Checks plans where they are written: in a coding agent, and in an editor."""
