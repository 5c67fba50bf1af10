"""Training beside the peers.

python benchmarks/train.py write FASHION OUT     the two far-from-photo sets, as OUT/fashion and OUT/textures
python benchmarks/train.py finetune DATA         vitrail's default, a timm fine-tune, and a frozen DINOv2-S
python benchmarks/train.py quick DATA            the closed-form head in int8 and in floats, and a run of --minutes
python benchmarks/train.py step                  one step of a full fine-tune against timm's
python benchmarks/train.py scratch FASHION       five small models from scratch, on 2,000 and on 20,000 images
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import torch
import torch.nn.functional as F
from datasets import write_fashion, write_textures

from vitrail.engines.devices import autocast
from vitrail.threads import cores

SCRATCH = {"resnet_micro": "small CNN", "vit_micro": "plain ViT", "deit_micro": "ViT distilled from the CNN"}
SCRATCH |= {"hybrid_micro": "hybrid", "swin_micro": "Swin"}
TIMM_NAMES = {"vit_small": "vit_small_patch16_224", "swin_tiny": "swin_tiny_patch4_window7_224"}


def write(fashion: Path, out: Path):
    write_fashion(fashion, out / "fashion", 2000, 1000)
    write_textures(out / "textures", 1000, 500)


def vitrail_train(data, output, *options):
    command = [sys.executable, "-m", "vitrail", "train", data, "--output", output, "--json", *map(str, options)]
    start = time.perf_counter()
    return json.loads(subprocess.check_output(command))["top1"], time.perf_counter() - start


def finetune(data: Path, steps: int, who: list[str], output: Path | None):
    import peers

    print(peers.machine(), flush=True)
    if "vitrail" in who:
        with tempfile.TemporaryDirectory() as folder:
            print("vitrail: top-1 {:.2%} in {:.0f} s".format(*vitrail_train(data, output or folder)), flush=True)
            print(Path(output or folder, "metrics.jsonl").read_text(), flush=True)
    if "timm" in who:
        timm_finetune(data, steps)
    if "frozen" in who:
        frozen_dinov2(data)


def quick(data: Path, minutes: float):
    """The cache starts empty, so the first run includes the export and the second does not."""
    head = ["--tune", "head"]
    runs = {"head, empty cache": head, "head": head, "head in floats": [*head, "--precision", "fp32"]}
    runs[f"{minutes:g} minutes"] = ["--minutes", minutes]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VITRAIL_CACHE"] = f"{folder}/cache"
        for number, (name, options) in enumerate(runs.items()):
            accuracy, seconds = vitrail_train(data, f"{folder}/{number}", *options)
            print(f"{name}: top-1 {accuracy:.2%} in {seconds:.0f} s", flush=True)


def timm_finetune(data, most_steps):
    """Swin-T, AdamW at 2e-4, one cycle, 3 epochs, batch 32. With `most_steps` it is only timed, for so many steps."""
    import peers
    import timm
    from torchvision.datasets import ImageFolder

    start, classes = time.perf_counter(), len(ImageFolder(data / "train").classes)
    model = timm.create_model(peers.TIMM_SWIN, pretrained=True, num_classes=classes)
    config = timm.data.resolve_model_data_config(model)
    augment = timm.data.create_transform(**config, is_training=True, scale=(0.6, 1.0), color_jitter=0)
    train = torch.utils.data.DataLoader(ImageFolder(data / "train", augment), 32, shuffle=True, drop_last=True)
    val = torch.utils.data.DataLoader(ImageFolder(data / "val", timm.data.create_transform(**config)), 8)
    optimiser = torch.optim.AdamW(model.parameters(), 2e-4, weight_decay=0.05, fused=True)
    schedule, seconds = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-4, total_steps=3 * len(train)), []
    for _ in range(3):
        for images, labels in train:
            began = time.perf_counter()
            one_step(model, optimiser, images, labels)
            schedule.step()
            seconds.append(time.perf_counter() - began)
            if len(seconds) == most_steps:
                each = statistics.median(seconds)
                print(f"timm: {each:.2f} s a step, so {3 * len(train) * each:.0f} s for its {3 * len(train)} steps")
                return
    with torch.inference_mode(), autocast("cpu", "auto"):
        right = torch.cat([model.eval()(images).argmax(1) == labels for images, labels in val])
    print(f"timm: top-1 {right.float().mean():.2%} in {time.perf_counter() - start:.0f} s", flush=True)


def frozen_dinov2(data):
    """Logistic regression on the class token and the mean of the patches."""
    from sklearn.linear_model import LogisticRegression
    from torchvision.datasets import ImageFolder
    from transformers import AutoImageProcessor, AutoModel

    start, name, parts = time.perf_counter(), "facebook/dinov2-small", []
    processor, model = AutoImageProcessor.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    for part in ("train", "val"):
        folder = ImageFolder(data / part, lambda image: processor(image, return_tensors="pt")["pixel_values"][0])
        with torch.inference_mode(), autocast("cpu", "auto"):
            tokens = (model(images).last_hidden_state.float() for images, _ in torch.utils.data.DataLoader(folder, 8))
            parts.append((torch.cat([torch.cat([x[:, 0], x[:, 1:].mean(1)], 1) for x in tokens]), folder.targets))
    accuracy = LogisticRegression(max_iter=2000).fit(*parts[0]).score(*parts[1])
    print(f"frozen DINOv2-S: top-1 {accuracy:.2%} in {time.perf_counter() - start:.0f} s", flush=True)


def one_step(model, optimiser, images, labels):
    with autocast("cpu", "auto"):
        loss = F.cross_entropy(model(images), labels)
    loss.backward()
    optimiser.step()
    optimiser.zero_grad()


def step():
    """The two take turns. Memory is what autograd keeps for the backward pass, which is where they can differ."""
    import timm

    import vitrail

    images, labels = torch.randn(8, 3, 224, 224), torch.arange(8)
    for name, timm_name in TIMM_NAMES.items():
        models = {"vitrail": vitrail.load(name, pretrained=False, device="cpu").module.train()}
        models["timm"] = timm.create_model(timm_name, drop_path_rate=0.0)
        optimisers = {who: torch.optim.AdamW(model.parameters(), 2e-4, fused=True) for who, model in models.items()}
        seconds, kept = {who: [] for who in models}, {who: {} for who in models}
        for turn in range(6):
            for who, model in models.items():

                def keep(tensor, storages=kept[who] if turn == 0 else {}):
                    storages[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
                    return tensor

                start = time.perf_counter()
                with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
                    one_step(model, optimisers[who], images, labels)
                seconds[who].append(time.perf_counter() - start)
        for who in models:
            print(f"{name}, {who}: {statistics.median(seconds[who][1:]):.2f} s, {sum(kept[who].values()) / 1e6:.0f} MB")


def scratch(fashion: Path, passes: int):
    """Each run sees `passes` images in all, so both sizes cost the same. Models this small suit one core each."""
    os.environ["OMP_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cores()) as pool:
        counts, runs = (2000, 20_000), {}

        def run(count, model):
            options = ["--scratch", "--model", model, "--epochs", max(passes // count, 1)]
            if model == "deit_micro":
                runs[count, "resnet_micro"].result()
                options += ["--teacher", f"{folder}/{count}-resnet_micro"]
            return vitrail_train(f"{folder}/{count}", f"{folder}/{count}-{model}", *options)

        for count in counts:
            write_fashion(fashion, Path(folder, str(count)), count, 2000)
        for model, count in product(SCRATCH, counts):
            runs[count, model] = pool.submit(run, count, model)
        for model, name in SCRATCH.items():
            cells = ("{:.1%} in {:.0f} s".format(*runs[count, model].result()) for count in counts)
            print(f"| {name}, `{model}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    verbs, commands = parser.add_subparsers(required=True), {}
    arguments = {write: ["fashion", "out"], finetune: ["data"], quick: ["data"], step: [], scratch: ["fashion"]}
    for function, folders in arguments.items():
        commands[function] = verbs.add_parser(function.__name__)
        commands[function].set_defaults(function=function)
        for name in folders:
            commands[function].add_argument(name, type=Path)
    commands[finetune].add_argument("--steps", type=int, help="time only this many of timm's steps")
    commands[finetune].add_argument("--who", nargs="+", default=["vitrail", "timm", "frozen"])
    commands[finetune].add_argument("--output", type=Path, help="where to keep vitrail's model")
    commands[quick].add_argument("--minutes", type=float, default=1.9)
    commands[scratch].add_argument("--passes", type=int, default=40_000)
    options = vars(parser.parse_args())
    options.pop("function")(**options)
