"""Has a model read a plan beside excerpts of the code, and verifies what it cites."""
