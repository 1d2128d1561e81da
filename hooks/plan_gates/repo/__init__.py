"""What the commit holds (a Snapshot), and what it does (a Change)."""
