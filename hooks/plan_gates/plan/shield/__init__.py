"""The files of a Shield feature."""
