"""This package writes the HTML pages. They hold no script and load nothing; plans and answers are escaped."""
