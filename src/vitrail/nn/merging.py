"""Token merging: between a block's attention and its MLP, similar patches are averaged into one token."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vitrail.nn.backbone import gather_tokens


class TokenMerging(nn.Module):
    """Groups the patches by their keys and by the class token's attention, and averages each group."""

    def __init__(self, prefix: int, class_token: bool = True) -> None:
        super().__init__()
        self.class_token = class_token  # if there is none, the mean of all queries stands in for its query
        self.prefix = prefix  # these leading tokens are never merged

    def forward(self, x: Tensor, q: Tensor, k: Tensor, sizes: Tensor, keep: int) -> tuple[Tensor, Tensor, Tensor]:
        """Merge the patches of `x` (B, N, D) into `keep`. `sizes` (B, N) counts the patches in each token.

        Returns the new tokens, their sizes, and the group that each patch joined.
        """
        with torch.no_grad():
            logits, directions = self.scores(q if self.class_token else q.mean(2, keepdim=True), k)
            importance = (logits + sizes.log()[:, None]).softmax(-1).mean(1)
            groups = assign_groups(importance[:, self.prefix :], directions[:, self.prefix :], keep)
        return *self.average(x, sizes, groups, keep), groups

    def scores(self, q: Tensor, k: Tensor) -> tuple[Tensor, Tensor]:
        """The class token's attention logits (B, h, N), and each token's mean key as a unit vector (B, N, d)."""
        logits = q[:, :, :1] @ k.transpose(2, 3) * k.shape[-1] ** -0.5
        return logits[:, :, 0], F.normalize(k.mean(1), dim=-1)

    def average(self, x: Tensor, sizes: Tensor, groups: Tensor, keep: int) -> tuple[Tensor, Tensor]:
        """The prefix tokens and each group's mean, weighted by `sizes`, with their new sizes."""
        prefix = self.prefix
        weights = (groups[:, None] == torch.arange(keep, device=x.device)[:, None]) * sizes[:, None, prefix:]
        totals = weights.sum(-1).clamp(min=1e-6)  # a group is empty if its centre has the same key as another centre
        means = (weights / totals[..., None]).to(x.dtype) @ x[:, prefix:]
        if not prefix:
            return means, totals
        return torch.cat([x[:, :prefix], means], dim=1), torch.cat([sizes[:, :prefix], totals], dim=1)


class Merger:
    """The state of token merging during one forward pass, which is kept here so that no module has any."""

    def __init__(self, merging: TokenMerging) -> None:
        self.merging = merging
        self.keep = 0  # how many patch tokens the next merge leaves
        self.sizes: Tensor | None = None

    def bias(self) -> Tensor | None:
        """With log(size) added to its logit, a merged token draws as much attention as its patches would."""
        return None if self.sizes is None else self.sizes.log()[:, None, None]

    def observe(self, q: Tensor, k: Tensor) -> None:
        """Note the queries and keys (B, h, N, d) that the next merge is decided by."""
        self.q = q
        self.k = k

    def merge(self, x: Tensor) -> Tensor:
        """Merge the patches of `x` (B, N, D) into `keep` tokens, and remember how many patches each holds."""
        sizes = torch.ones_like(x[..., 0]) if self.sizes is None else self.sizes
        x, self.sizes, _ = self.merging(x, self.q, self.k, sizes, self.keep)
        return x


def assign_groups(importance: Tensor, directions: Tensor, keep: int) -> Tensor:
    """For each token, which of `keep` groups it joins, given its importance (B, N) and its unit vector (B, N, d).

    A token is a group's centre if it is important and unlike every more important one (Rodriguez and Laio, 2014).
    """
    similarity = directions @ directions.transpose(1, 2)
    more_important = importance[:, None] > importance[:, :, None]
    distinctness = 1.001 - torch.where(more_important, similarity, -1.0).amax(-1).float()  # never quite 0
    centres = gather_tokens(directions, (importance * distinctness).topk(keep, dim=1).indices)
    return (directions @ centres.transpose(1, 2)).argmax(-1)
