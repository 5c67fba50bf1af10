"""Files -> a Spec and tensors under the names that `vitrail.nn` uses. Opening one does not import torch."""

from vitrail.checkpoints.checkpoint import Checkpoint
from vitrail.checkpoints.sources import describe, open_checkpoint

__all__ = ["Checkpoint", "describe", "open_checkpoint"]
