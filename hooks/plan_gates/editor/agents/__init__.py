"""The hooks of coding agents. They run after every write, so these modules import little until they meet a plan."""
