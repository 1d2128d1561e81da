"""What the agents' hooks and the language server share: the check of a plan that is being written."""
