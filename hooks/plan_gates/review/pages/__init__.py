"""The HTML pages. They hold no script and load nothing; text from plans and models is escaped."""
