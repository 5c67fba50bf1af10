"""What MAE and CLIP add to an image encoder."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from vitrail.spec.backbones import Activation


@dataclass(frozen=True, kw_only=True)
class MAESpec:
    """The decoder, which shares its encoder's epsilon and activation. The defaults are those of MAE's ViT-B/16."""

    task: ClassVar[Literal["reconstruct"]] = "reconstruct"
    width: int = 512
    depth: int = 8
    heads: int = 16
    mlp_ratio: float = 4.0
    mask_ratio: float = 0.75  # the share of the patches that the encoder does not see
    normalise_targets: bool = False  # predict each patch without its own mean and deviation


@dataclass(frozen=True, kw_only=True)
class CLIPSpec:
    """The text tower and the shared space. The defaults are those of OpenAI's base models."""

    task: ClassVar[Literal["match"]] = "match"
    features: int = 512  # the length of an image's or a text's vector
    width: int = 512
    depth: int = 12
    heads: int = 8
    mlp_ratio: float = 4.0
    eps: float = 1e-5
    activation: Activation = "quick_gelu"
    vocabulary: int = 49408
    context: int = 77  # the most tokens that a text can have
    end_token: int = 49407  # a causal tower reads a text's vector where this first stands
    # SigLIP differs from CLIP in the next four.
    causal: bool = True  # if not, every text is padded to the whole context, and its vector is read at the last token
    image_projection: bool = True  # if not, the backbone's pooled vector is the image's vector
    text_bias: bool = False  # in the text tower's projection
    sigmoid: bool = False  # each pair has its own probability, with a learned bias, in place of a softmax over texts
