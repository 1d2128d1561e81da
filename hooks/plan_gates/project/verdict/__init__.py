"""Decides what an absent path is: a fault, a doubt, or a file to come. table.py holds the decisions."""
