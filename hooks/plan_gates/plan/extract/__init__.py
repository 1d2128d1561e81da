"""Finds the claims in a plan."""
