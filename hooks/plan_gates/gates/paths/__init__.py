"""The path gate: collect, read the action, resolve, judge."""
