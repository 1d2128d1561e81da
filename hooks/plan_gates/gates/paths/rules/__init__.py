"""Each rule of the path gate, as a function beside its declaration."""
