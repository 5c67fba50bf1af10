"""Learning class labels."""
