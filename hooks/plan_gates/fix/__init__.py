"""The ways to mend a finding, which the language server offers too, and the walk of `plan-gates fix`."""
