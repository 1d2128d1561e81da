"""The path gate: collect, read the intent, resolve, judge."""
