"""This package reaches a model, through a command or a server."""
