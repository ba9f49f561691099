"""Building the report: running the notebooks, keeping their results, the page and its calculator. None is public."""
