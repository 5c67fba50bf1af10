"""The losses of masks and boxes.

True boxes come as (B, n, 6): corners in pixels, the class, and 1 for a crowd. Padding is -1 throughout.
"""

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.ops import box_convert

from vitrail.data.masks import IGNORED

_PLACES_A_BOX = 10
_NO_OBJECT_WEIGHT = 0.1


def mask_losses(logits: Tensor, masks: Tensor) -> dict[str, Tensor]:
    """Cross-entropy, and Dice over the classes in the batch, for which a thin class counts as much as the sky.

    `masks` (B, H, W) are read at the places of `logits` (B, K, h, w).
    """
    truth = F.interpolate(masks[:, None], logits.shape[2:], mode="nearest-exact").flatten().long()
    counted = (truth != IGNORED).float()
    truth = truth * counted.long()
    logs = logits.float().transpose(0, 1).contiguous().flatten(1).log_softmax(0)
    right = logs.gather(0, truth[None])[0]
    nothing = logs.new_zeros(len(logs))
    sizes = nothing.index_add(0, truth, counted)
    hits = nothing.index_add(0, truth, right.exp() * counted)
    dice = 2 * hits / (sizes + (logs.exp() * counted).sum(1) + 1)
    present = sizes > 0
    return {
        "pixels": -(right * counted).sum() / counted.sum().clamp(min=1),
        "dice": ((1 - dice) * present).sum() / present.sum().clamp(min=1),
    }


def overlaps(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU (Rezatofighi et al., 2019) of corners (..., 4) that broadcast."""

    def area(start: Tensor, end: Tensor) -> Tensor:
        width, height = (end - start).clamp(min=0).unbind(-1)
        return width * height

    start, end = first.chunk(2, -1)
    other_start, other_end = second.chunk(2, -1)
    shared = area(start.maximum(other_start), end.minimum(other_end))
    union = area(start, end) + area(other_start, other_end) - shared + 1e-9
    hull = area(start.minimum(other_start), end.maximum(other_end)) + 1e-9
    return shared / union, shared / union - (hull - union) / hull


def dense_losses(logits: Tensor, corners: Tensor, places: Tensor, truth: Tensor, stride: float) -> dict[str, Tensor]:
    """Each box is learnt at the places in it that already suit it best, and their scores learn how well they do.

    This is task-aligned assignment (Feng et al., 2021), with a preference for the centre.
    """
    logits = logits.float()
    truth = F.pad(truth, (0, 0, 0, 1), value=-1.0)  # so that a batch with no box has a row too
    boxes = truth[..., :4]
    classes = truth[..., 4].long().clamp(min=0)
    crowd = truth[..., 5, None]
    with torch.no_grad():
        start, end = boxes[:, :, None].chunk(2, -1)
        across, down = ((2 * places - start - end) / (end - start).clamp(min=1.5 * stride)).square().unbind(-1)
        inside = across.maximum(down) < 1  # (B, n, N)
        iou = overlaps(boxes[:, :, None], corners[:, None])[0]
        scores = logits.sigmoid().transpose(1, 2).gather(1, classes[..., None].expand_as(iou))
        fitness = scores.sqrt() * (iou + 0.01) ** 4 * torch.exp(-2 * (across + down)) * (inside & (crowd == 0))
        chosen = (fitness > 0) & (fitness >= fitness.topk(min(_PLACES_A_BOX, len(places))).values[..., -1:])
        owner = ((iou + 1) * chosen).argmax(1)  # (B, N)
        chosen &= owner[:, None] == torch.arange(truth.shape[1], device=owner.device)[:, None]
        fitness = fitness * chosen
        best = (iou * chosen).amax(2, keepdim=True).clamp(min=0.2)
        quality = (best * (fitness / fitness.amax(2, keepdim=True).clamp(min=1e-30))).sum(1)
        wanted = torch.zeros_like(logits).scatter_(2, classes.gather(1, owner)[..., None], quality[..., None])
        counted = (quality > 0) | ~(inside & (crowd == 1)).any(1)
        total = quality.sum().clamp(min=1)
    generalised = overlaps(corners, boxes.gather(1, owner[..., None].expand(-1, -1, 4)))[1]
    return {
        "classes": F.binary_cross_entropy_with_logits(logits, wanted, counted[..., None].float(), reduction="sum")
        / total,
        "boxes": 5 * ((1 - generalised) * quality).sum() / total,
    }


def set_losses(logits: Tensor, boxes: Tensor, truth: Tensor) -> dict[str, Tensor]:
    """DETR's losses after bipartite matching, with the paper's weights. Here `truth` is in fractions of the input."""
    from scipy.optimize import linear_sum_assignment

    logits = logits.float()
    empty = logits.shape[-1] - 1
    wanted = torch.full(logits.shape[:2], empty, device=logits.device)
    distances = []
    gaps = []
    for image, rows in enumerate(truth):
        rows = rows[rows[:, 5] == 0]
        corners = rows[:, :4]
        classes = rows[:, 4].long()
        distance = 5 * (boxes[image, :, None] - box_convert(corners, "xyxy", "cxcywh")).abs().sum(-1)  # (Q, n)
        gap = 2 * (1 - overlaps(box_convert(boxes[image], "cxcywh", "xyxy")[:, None], corners)[1])
        cost = distance + gap - logits[image].softmax(-1)[:, classes]
        queries, objects = linear_sum_assignment(cost.detach().nan_to_num(0, 0, 0).cpu())
        wanted[image, queries] = classes[objects]
        distances.append(distance[queries, objects])
        gaps.append(gap[queries, objects])
    weights = F.pad(logits.new_ones(empty), (0, 1), value=_NO_OBJECT_WEIGHT)
    count = max(sum(map(len, gaps)), 1)
    return {
        "classes": F.cross_entropy(logits.flatten(0, 1), wanted.flatten(), weights),
        "distance": torch.cat(distances).sum() / count,
        "overlap": torch.cat(gaps).sum() / count,
    }
