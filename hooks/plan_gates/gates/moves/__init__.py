"""The moves gate: open plans that need a file which the commit takes away."""
