"""transformers' ResNet."""

from dataclasses import replace

from vitrail.checkpoints.tables import Config, Shapes, Table, Tensors, rename, require, stage_blocks
from vitrail.checkpoints.transformers import settings
from vitrail.spec import Preprocess, ResNetSpec, Spec

_TABLE: Table = {
    "^resnet": "",
    "embedder.embedder.convolution": "stem.conv",
    "embedder.embedder.normalization": "stem.norm",
    **{f"layer.{index}.convolution": f"conv{index + 1}" for index in range(3)},
    **{f"layer.{index}.normalization": f"bn{index + 1}" for index in range(3)},
    "shortcut.convolution": "downsample.0",
    "shortcut.normalization": "downsample.1",
    "classifier.1": "head",
}


def backbone(config: Config) -> ResNetSpec:
    first, second, third, fourth = config.get("depths", ResNetSpec.depths)
    spec = ResNetSpec(depths=(first, second, third, fourth), bottleneck=config.get("layer_type") != "basic")
    require(config, embedding_size=64, hidden_sizes=[stage.width for stage in spec.stages])
    require(config, hidden_act="relu", downsample_in_first_stage=False, downsample_in_bottleneck=False)
    return replace(spec, channels=config.get("num_channels", 3))


def describe(config: Config, processor: Config, shapes: Shapes) -> Spec:
    fallback = Preprocess(fit="crop", crop_fraction=0.875, crop_offset="floor")
    return settings.classifier(backbone(config), settings.preprocess(processor, "ConvNext", fallback), config, shapes)


def convert(tensors: Tensors, spec: Spec) -> Tensors:
    assert isinstance(spec.backbone, ResNetSpec)
    blocks = {f"encoder.stages.{stage}.layers.{index}": name for stage, index, name in stage_blocks(spec.backbone)}
    return rename(tensors, {**_TABLE, **blocks})
