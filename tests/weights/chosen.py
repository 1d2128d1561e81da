"""What history cannot teach. A hidden file has no near miss and is never a folder, as a real phantom may."""

BLOCK_FROM = 1.4
WARN_FROM = -0.6

# These are held fixed while the others are fitted.
CHOSEN = {"name.near_miss": 0.8, "folder.top_absent": -1.0, "hedged": -0.7, "plan.mostly_absent": -0.2}

# These replace what was fitted, so that no other cue can outweigh them.
DECISIVE = {"instruction": 9.0}
