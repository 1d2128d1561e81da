"""The repository's plans, each read once, with what it takes both a plan and the repository to tell."""
