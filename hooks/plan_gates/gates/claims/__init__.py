"""check-plan-claims: the symbols, scripts and quoted code that a plan relies on."""
