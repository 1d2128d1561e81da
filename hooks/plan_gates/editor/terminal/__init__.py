"""`plan-gates fix`: a walk through the findings, in a terminal."""
