"""check-plan-paths and check-plan-moves: the files that a plan relies on."""
