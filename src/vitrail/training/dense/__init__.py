"""What training a segmenter and a detector have in common, and their losses."""
