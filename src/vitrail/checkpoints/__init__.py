"""Files -> a Spec and tensors under the names that `vitrail.nn` uses. Opening one does not import torch."""

from vitrail.checkpoints.checkpoint import Checkpoint
from vitrail.checkpoints.native import claim_output
from vitrail.checkpoints.sources import describe, open_checkpoint

__all__ = ["Checkpoint", "claim_output", "describe", "open_checkpoint"]
