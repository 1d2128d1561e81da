"""Documents and a repository view in, findings out. No gate imports another."""
