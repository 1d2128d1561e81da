"""The rules of the structure gate, by what they look at."""
