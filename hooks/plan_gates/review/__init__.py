"""This package holds the scored review: personas, reviewers, scoring, the review folder and its pages."""
