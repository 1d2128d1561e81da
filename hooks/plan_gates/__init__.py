"""pre-commit hooks that check implementation plans."""

__version__ = "0.5.0"
