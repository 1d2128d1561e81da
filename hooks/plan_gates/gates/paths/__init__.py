"""The path gate: the files that a plan relies on."""
