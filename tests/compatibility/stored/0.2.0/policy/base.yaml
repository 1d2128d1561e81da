rules:
  path_doubtful: medium
  symbol_missing: medium
ignores:
  forbid: [home-abs-path]
