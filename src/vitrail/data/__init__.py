"""Images and data sets, read with Pillow and NumPy. Nothing here imports torch."""
