"""Vision Transformers for a folder of images and ordinary hardware."""
