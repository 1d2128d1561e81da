"""Answers the hooks of coding agents. A hook runs after every write, so it imports little until it meets a plan."""
