"""Compare published SigLIP with transformers: its vectors, and its zero-shot accuracy on labelled photos.

python benchmarks/siglip.py IMAGENET_VAL [--images N] [--pillow]

The labels in IMAGENET_VAL are ImageNet's numbers. The classes are those of the first N images,
each as the text "a photo of a NAME".
"""

import argparse
import time

import numpy as np
import torch
import transformers
from PIL import Image
from torchvision.models import ResNet18_Weights

import vitrail
from vitrail.catalog import MODELS
from vitrail.data.read import read_dataset

NAME = "siglip_base"
BATCH = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--images", type=int)
    parser.add_argument("--pillow", action="store_true", help="transformers resizes with Pillow, as vitrail does")
    options = parser.parse_args()
    dataset = read_dataset(options.data)
    samples = dataset.evaluation[: options.images]
    paths = [sample.path for sample in samples]
    names = ResNet18_Weights.IMAGENET1K_V1.meta["categories"]
    wanted = [f"a photo of a {names[int(dataset.labels[sample.classes[0]])]}" for sample in samples]
    texts = sorted(set(wanted))
    truths = np.array([texts.index(text) for text in wanted])

    source = MODELS[NAME].source
    model = vitrail.load(NAME, device="cpu", precision="fp32")
    text_vectors = model.embed_text(texts)
    model.embed(paths[:1])  # converts the model
    start = time.process_time()
    image_vectors = model.embed(paths)
    seconds = time.process_time() - start
    del model

    peer = transformers.SiglipModel.from_pretrained(source).eval()
    processor = transformers.SiglipProcessor.from_pretrained(source)  # its tokenizer needs sentencepiece
    if options.pillow:
        processor.image_processor = transformers.SiglipImageProcessorPil.from_pretrained(source)
    with torch.inference_mode():
        tokens = processor(text=texts, padding="max_length", return_tensors="pt")
        peer_texts = peer.get_text_features(**tokens).pooler_output
        start = time.process_time()
        batches = []
        for first in range(0, len(paths), BATCH):
            pixels = processor(images=[Image.open(path) for path in paths[first : first + BATCH]], return_tensors="pt")
            batches.append(peer.get_image_features(**pixels).pooler_output)
        peer_seconds = time.process_time() - start
    peer_texts = torch.nn.functional.normalize(peer_texts).numpy()
    peer_images = torch.nn.functional.normalize(torch.cat(batches)).numpy()

    answers = (image_vectors @ text_vectors.T).argmax(1)
    peer_answers = (peer_images @ peer_texts.T).argmax(1)
    print(f"{len(paths)} images, {len(texts)} classes")
    print(f"largest difference in a text's vector: {np.abs(text_vectors - peer_texts).max():.1e}")
    print(f"largest difference in an image's vector: {np.abs(image_vectors - peer_images).max():.1e}")
    print(f"top-1: vitrail {(answers == truths).mean():.1%}, transformers {(peer_answers == truths).mean():.1%}")
    print(f"images with different answers: {(answers != peer_answers).sum()}")
    print(f"CPU seconds an image: vitrail {seconds / len(paths):.3f}, transformers {peer_seconds / len(paths):.3f}")


if __name__ == "__main__":
    main()
