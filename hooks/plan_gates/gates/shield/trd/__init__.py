"""Shield's gates 0b to 0e, on trd.md."""
