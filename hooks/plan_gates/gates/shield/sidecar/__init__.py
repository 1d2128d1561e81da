"""Shield's gates 0a, 0f and 0g, on plan.json."""
