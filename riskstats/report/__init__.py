"""The report: its parameters, the chapters' helpers, running the notebooks, and the page."""
