"""Shield's gates 0h and 0i, on low-level designs."""
