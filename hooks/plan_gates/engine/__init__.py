"""Runs gates; owns severity, silencing, the baseline and applying fixes."""
