"""Answers for each path that a plan names: whether it is there and, if not, whether that is a fault."""
