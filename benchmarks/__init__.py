"""Speed and memory beside other ways to the same answers. Run with `make bench`."""
