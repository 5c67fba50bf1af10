from vitrail.nn.backbone import build_backbone

__all__ = ["build_backbone"]
