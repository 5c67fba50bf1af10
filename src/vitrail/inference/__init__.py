"""Running a model on images, for any task. Nothing here imports torch unless its engine does."""
