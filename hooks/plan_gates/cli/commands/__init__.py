"""The subcommands of plan-gates."""
