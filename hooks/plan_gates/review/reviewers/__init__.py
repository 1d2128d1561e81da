"""The ways of reaching a model: a command, or a server."""
