"""Folders that the transformers library saved. Each `model_type` has a module here with:

describe(config, processor, shapes) -> Spec    config.json, the image processor's settings ({} if there are none),
                                               and the shape of each stored tensor ({} before they are fetched)
convert(tensors, spec) -> tensors              from the names on disk to the native ones
EXTRAS                                         optional: other files to keep with the model, such as a tokenizer
"""

from importlib import import_module
from types import ModuleType

from vitrail.checkpoints.repository import Folder, read_json
from vitrail.checkpoints.tables import Config, refuse
from vitrail.errors import VitrailError

_MODULES = {
    "vit": "vit",
    "deit": "vit",
    "dinov2": "vit",
    "dinov2_with_registers": "vit",
    "dinov3_vit": "dinov3",
    "beit": "beit",
    "swin": "swin",
    "swinv2": "swin",
    "resnet": "resnet",
    "vit_mae": "mae",
    "clip": "clip",
    "siglip": "siglip",
    "siglip_vision_model": "siglip",
    "detr": "detr",
}


def reader_for(model_type: str) -> ModuleType:
    if model_type.startswith("siglip2"):
        refuse("SigLIP 2 with a number of patches in place of an image size (NaFlex)")
    if model_type not in _MODULES:
        raise VitrailError(f"the architecture {model_type} is not supported; these are: {', '.join(_MODULES)}")
    return import_module(f"{__name__}.{_MODULES[model_type]}")


def read_processor(folder: Folder) -> Config:
    """The image processor's settings. As in transformers, those nested in processor_config.json come first."""
    path = folder.find("processor_config.json", "preprocessor_config.json")
    if path and (nested := read_json(path).get("image_processor")):
        return nested
    path = folder.find("preprocessor_config.json")
    return read_json(path) if path else {}
