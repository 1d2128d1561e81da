"""The ways to mend a finding. The language server and `plan-gates fix` both offer these."""
