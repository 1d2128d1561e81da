"""Markdown, front matter, shell, JSON and YAML, each parsed once, with positions."""
