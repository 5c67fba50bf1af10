"""One loop, and the tasks that plug into it."""
