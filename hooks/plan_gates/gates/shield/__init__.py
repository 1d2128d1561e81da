"""Shield's three gates, and what they share."""
