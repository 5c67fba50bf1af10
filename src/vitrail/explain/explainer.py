"""A classifier, prepared for drawing maps."""

import threading
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.checkpoints import Checkpoint
from vitrail.engines.graph import Normalise
from vitrail.explain.attention import attention, rollout
from vitrail.explain.attribution import grad_cam, libra, margin
from vitrail.explain.balance import balanced
from vitrail.explain.choices import Query
from vitrail.explain.trace import Trace
from vitrail.nn import Backbone
from vitrail.nn.cascade import Cascade


class Explainer:
    """Holds a plain fp32 module of its own, so that no hook or gradient touches the one that the user holds."""

    def __init__(self, checkpoint: Checkpoint, device: str) -> None:
        self.checkpoint, self.device = checkpoint, torch.device(device)
        self._hooked = threading.Lock()

    @cached_property
    def _whole(self) -> nn.Module:
        return self.checkpoint.module().requires_grad_(False).to(self.device)

    @property
    def _plain(self) -> Backbone:
        full = self._whole.full if isinstance(self._whole, Cascade) else self._whole
        assert isinstance(full, Backbone)
        return full

    @cached_property
    def _balanced(self) -> Backbone:
        return balanced(self._plain)

    def map(
        self, pixels: np.ndarray, method: str, index: int | None, query: Query, pixel: tuple[int, int] | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The map (H, W) of `pixels` (H, W, 3) for the class `index`, or else the likeliest, and the logits."""
        spec, exact = self.checkpoint.spec, torch.autocast(self.device.type, enabled=False)
        with self._hooked, torch.inference_mode(False), torch.enable_grad(), exact:
            image = Normalise(spec.preprocess)(torch.from_numpy(pixels)[None]).to(self.device)
            trace = Trace(self._balanced if method == "libra" else self._plain, image)
            logits = trace.logits.detach() if self._whole is self._plain else self._whole(image)[0]  # as `predict`
            index = int(logits.argmax()) if index is None else index
            place = None if pixel is None else trace.place(*pixel)
            match method:
                case "libra":
                    values, stride = libra(trace, margin(trace.logits, index, spec.multi_label))
                case "gradcam":
                    values, stride = grad_cam(trace, trace.logits[index])
                case "rollout":
                    values, stride = rollout(trace, place), trace.stride
                case _:
                    values, stride = attention(trace, query.layer_or_last, query.head, place), trace.stride
        height, width = pixels.shape[:2]
        return _enlarged(values.detach(), stride)[:height, :width].numpy(), logits.cpu().numpy()


def _enlarged(values: Tensor, stride: int) -> Tensor:
    """The result also covers the padding that completed the last patches."""
    return F.interpolate(values.cpu()[None, None], scale_factor=stride, mode="bilinear")[0, 0]
