"""What people get: numbers in words, the bins of a histogram, tidy tables and CSV, and signs of progress."""
