"""What history cannot teach. A hidden file has no near miss and is never a folder, as a real phantom may.

And history punishes "write a test in x", which fits an old file as well as a new one, though users need it to pass.
"""

BLOCK_FROM = 1.2
WARN_FROM = -0.5
NEVER_BLOCK = ["hedged", "name.stock", "folder.foreign"]

# These are held fixed while the others are fitted.
CHOSEN = {
    "name.near_miss": 0.6,
    "folder.top_absent": -1.0,
    "folder.foreign": -1.3,
    "hedged": -0.4,
    "name.folder": -1.4,
    "any.write": -0.8,
    "first.write": -0.3,
    "test": -1.0,
    "verb.moves.place": -2.0,
    "none": 0.2,
    "any.mention": 0.2,
    "only_mentioned": 0.6,
    "any.use": 0.9,  # or a use in rare words would count for much less than a bare mention
    "first.use": 0.0,
    "plan.creates_nothing": 0.2,
    "plan.mostly_present": 0.2,
}

# These replace what was fitted, since docs/paths.md promises what such wording comes to.
DECISIVE = {
    "instruction": 9.0,
    "excused": -9.0,
    "folder.new": -9.0,
    "sibling.create.direct": -5.0,
    "notes.create.direct": -3.0,
}
