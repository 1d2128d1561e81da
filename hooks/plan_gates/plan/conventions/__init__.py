"""The planning tools: where each keeps its plans (table.py), and what the files of some of them say."""
