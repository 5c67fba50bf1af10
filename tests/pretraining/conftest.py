"""Tiny models that transformers saved, and tiny data."""

import csv

import numpy as np
import pytest
from PIL import Image
from support import randomise

COLOURS = {"red": (210, 40, 40), "green": (40, 190, 60), "blue": (40, 60, 210)}
TOWER = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}


@pytest.fixture(scope="session")
def save_mae(tmp_path_factory):
    from transformers import ViTImageProcessor, ViTMAEConfig, ViTMAEForPreTraining

    def save(**settings):
        decoder = {f"decoder_{name}": value for name, value in (TOWER | {"hidden_size": 24}).items()}
        peer = randomise(
            ViTMAEForPreTraining(ViTMAEConfig(image_size=32, patch_size=8, **TOWER, **decoder, **settings))
        )
        folder = tmp_path_factory.mktemp("mae")
        peer.save_pretrained(folder)
        ViTImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
        return peer, folder

    return save


@pytest.fixture(scope="session")
def save_clip(tmp_path_factory):
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPTokenizer

    def save(activation="quick_gelu", old_end_token=False):
        letters = sorted(ByteLevel.alphabet())
        words = [
            *letters,
            *(f"{letter}</w>" for letter in letters),
            "ca",
            "cat</w>",
            "<|startoftext|>",
            "<|endoftext|>",
        ]
        tokenizer = CLIPTokenizer({word: index for index, word in enumerate(words)}, [("c", "a"), ("ca", "t</w>")])
        markers = {"bos_token_id": len(words) - 2, "eos_token_id": 2 if old_end_token else len(words) - 1}
        text = TOWER | markers | {"hidden_size": 24, "vocab_size": len(words), "max_position_embeddings": 40}
        vision = TOWER | {"image_size": 32, "patch_size": 8}
        towers = {
            "text_config": text | {"hidden_act": activation},
            "vision_config": vision | {"hidden_act": activation},
        }
        peer = randomise(CLIPModel(CLIPConfig(**towers, projection_dim=16)))
        peer.logit_scale.data.fill_(3.0)
        folder = tmp_path_factory.mktemp("clip")
        for part in (peer, tokenizer, CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)):
            part.save_pretrained(folder)
        return peer, tokenizer, folder

    return save


@pytest.fixture(scope="session")
def mae(save_mae):
    return save_mae()


@pytest.fixture(scope="session")
def clip(save_clip):
    return save_clip()


def write_colours(folder, each, seed):
    random = np.random.default_rng(seed)
    for name, colour in COLOURS.items():
        (folder / name).mkdir()
        for index in range(each):
            pixels = (colour + random.normal(0, 15, (16, 16, 3)) + random.normal(0, 15, 3)).clip(0, 255)
            Image.fromarray(pixels.astype(np.uint8)).save(folder / name / f"{index}.png")
    return folder


@pytest.fixture(scope="session")
def colours(tmp_path_factory):
    """Three class folders of four images."""
    return write_colours(tmp_path_factory.mktemp("colours"), 4, seed=0)


@pytest.fixture(scope="session")
def pairs(tmp_path_factory):
    """Eighteen other images, with six distinct captions."""
    folder = write_colours(tmp_path_factory.mktemp("pairs"), 6, seed=1)
    rows = [
        (path.relative_to(folder), ("a {} wall", "painted {}, all over")[index % 2].format(path.parent.name))
        for index, path in enumerate(sorted(folder.rglob("*.png")))
    ]
    with (folder / "captions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "caption"), *rows])
    return folder
