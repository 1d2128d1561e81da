"""What became of each plan: the report of `plan-gates status`."""
