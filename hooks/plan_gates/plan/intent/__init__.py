"""Reads what a plan means to do with each thing that it names."""
