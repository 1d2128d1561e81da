"""Markdown, plan.json and the feature folder, each parsed once, with positions."""
