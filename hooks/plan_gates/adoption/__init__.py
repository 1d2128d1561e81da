"""Sets a repository up to use the gates: the work of `plan-gates init`."""
