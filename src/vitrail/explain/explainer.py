"""A classifier, prepared for drawing maps."""

import threading
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from vitrail.checkpoints import Checkpoint
from vitrail.engines.graph import Normalise
from vitrail.explain.attention import attention, rollout
from vitrail.explain.attribution import grad_cam, libra, margin
from vitrail.explain.balance import balanced
from vitrail.explain.choices import Query
from vitrail.explain.trace import Trace
from vitrail.nn import Backbone
from vitrail.nn.cascade import Cascade
from vitrail.nn.stems import covering


class Explainer:
    """Holds a plain fp32 module of its own, so that no hook or gradient touches the one that the user holds."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self.checkpoint = checkpoint
        self.device = torch.device(device)
        self._lock = threading.Lock()  # one thread's hooks must not see another thread's pass

    @cached_property
    def _model(self) -> nn.Module:
        return self.checkpoint.module().requires_grad_(False).to(self.device)

    @property
    def _backbone(self) -> Backbone:
        full = self._model.full if isinstance(self._model, Cascade) else self._model
        assert isinstance(full, Backbone)
        return full

    @cached_property
    def _balanced(self) -> Backbone:
        return balanced(self._backbone)

    def map(
        self, pixels: np.ndarray, method: str, index: int | None, query: Query, pixel: tuple[int, int] | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The map (H, W) of `pixels` (H, W, C) for class `index`, or else the likeliest, and the full pass's logits."""
        spec = self.checkpoint.spec
        in_fp32 = torch.autocast(self.device.type, enabled=False)
        with self._lock, torch.inference_mode(False), torch.enable_grad(), in_fp32:
            image = Normalise(spec.preprocess)(torch.from_numpy(pixels)[None]).to(self.device)
            trace = Trace(self._balanced if method == "libra" else self._backbone, image)
            logits = trace.logits.detach()
            index = int(logits.argmax()) if index is None else index
            position = None if pixel is None else trace.position(*pixel)
            stride = spec.backbone.stride
            match method:
                case "libra":
                    values, stride = libra(trace, margin(trace.logits, index, spec.multi_label))
                case "gradcam":
                    values, stride = grad_cam(trace, trace.logits[index])
                case "rollout":
                    values = rollout(trace, position)
                case _:
                    values = attention(trace, query.layer_or_last, query.head, position)
        height, width = pixels.shape[:2]
        cells = covering(values.detach().cpu()[None, None], (height, width), stride)
        enlarged = F.interpolate(cells, scale_factor=stride, mode="bilinear")[0, 0]
        return enlarged[:height, :width].numpy(), logits.cpu().numpy()  # without the last patches' padding
