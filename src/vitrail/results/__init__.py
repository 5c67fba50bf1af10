"""Arrays to answers, figures and pictures. Nothing here imports torch."""
