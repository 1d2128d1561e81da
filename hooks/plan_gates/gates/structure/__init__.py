"""Whether the files of a change, a feature or a phase agree with each other."""
