"""Has a model check a plan against the code that it asks to see, and verifies what it cites."""
