"""The leak gate: references that resolve on one machine only."""
