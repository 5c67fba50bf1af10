"""Each verb on a small input and on one ten times as large, from the shell and in Python, beside a peer.

python benchmarks/verbs.py DATA [--cases predict embed ...]

DATA holds imagenet-val and trashnet. A shell figure is a whole new process, with vitrail's cache warm. A Python figure
is one call on a model that is loaded and has been used. Each peer imports only what its own script would.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

SWIN = "hf-hub:timm/swin_tiny_patch4_window7_224.ms_in1k"
DINOV2 = "facebook/dinov2-small"


def timm_swin(**settings):
    import timm

    model = timm.create_model(SWIN, pretrained=True, **settings).eval()
    return model, timm.data.create_transform(**timm.data.resolve_model_data_config(model))


def outputs(module, transform, folder):
    """The module's outputs and the classes, for a folder of class folders."""
    import torch
    from torchvision.datasets import ImageFolder

    images = ImageFolder(folder, transform)
    with torch.inference_mode(), torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
        batches = [module(batch).float() for batch, _ in torch.utils.data.DataLoader(images, 8)]
    return torch.cat(batches).numpy(), images.targets


def timm_loop():
    model, transform = timm_swin()
    return lambda folder: outputs(model, transform, folder)


def transformers_at_own_sizes():
    """timm's Swin is built for one size, so this is the peer for pictures that keep their own."""
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModelForImageClassification

    name = "microsoft/swin-tiny-patch4-window7-224"
    processor, model = AutoImageProcessor.from_pretrained(name), AutoModelForImageClassification.from_pretrained(name)

    @torch.inference_mode()
    def run(folder):
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            for path in Path(folder).iterdir():
                model(**processor(Image.open(path).convert("RGB"), do_resize=False, return_tensors="pt"))

    return run


def logistic_regression():
    from sklearn.linear_model import LogisticRegression
    from transformers import AutoImageProcessor, AutoModel

    processor, model = AutoImageProcessor.from_pretrained(DINOV2), AutoModel.from_pretrained(DINOV2)

    def vectors(folder):
        return outputs(lambda x: model(x).pooler_output, lambda x: processor(x).pixel_values[0], folder)

    return lambda data: LogisticRegression().fit(*vectors(f"{data}/train")).score(*vectors(f"{data}/val"))


def grad_cam(image):
    from PIL import Image
    from pytorch_grad_cam import GradCAM
    from torchvision.transforms.functional import to_tensor

    @cache
    def explainer(side):
        model, _ = timm_swin(img_size=side)
        return GradCAM(model, [model.layers[-1].blocks[-1].norm1], lambda x: x.permute(0, 3, 1, 2))

    def run(side):
        return explainer(int(side))(to_tensor(Image.open(image).convert("RGB").resize((int(side),) * 2))[None], None)

    return run


def torch_onnx(output):
    import timm
    import torch

    def run(name):
        model = timm.create_model(SWIN if name == "swin_tiny" else "vit_base_patch16_224", name == "swin_tiny").eval()
        axes = {"input_names": ["images"], "dynamic_axes": {"images": {0: "batch"}}}
        torch.onnx.export(model, (torch.zeros(1, 3, 224, 224),), output, dynamo=False, **axes)

    return run


def flop_counter():
    import timm
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    def run(side):
        with torch.device("meta"), FlopCounterMode(display=False):
            timm.create_model("vit_base_patch16_224", img_size=int(side))(torch.empty(1, 3, int(side), int(side)))

    return run


def cases(data, work):
    """For each: its two inputs, the command and the Python call for one, and the peer with its arguments."""
    import vitrail
    from vitrail.checkpoints import describe
    from vitrail.planning.report import report

    def linked(folder, paths):
        for path in paths:
            (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
            (folder / path.parent.name / path.name).symlink_to(path.resolve())
        return folder

    def spread(pattern, count):
        paths = sorted(data.glob(pattern))
        return [paths[index * len(paths) // count] for index in range(count)]

    folders, mixed, sets = [], [], []
    for count in (10, 100):
        folders.append(linked(work / f"{count} images", spread("imagenet-val/*.[jJ]*", count)))
        (folders[-1] / "imagenet-val").rename(folders[-1] / "0")
        mixed.append(linked(work / f"{count // 5} sizes", spread("photos/*.[jJ]*", count // 5)) / "photos")
        for part in ("train", "val"):
            linked(work / f"{2 * count} to learn" / part, spread(f"trashnet/{part}/*/*", count))
        sets.append(work / f"{2 * count} to learn")
    image, onnx, out = spread("photos/*.[jJ]*", 1)[0], work / "model.onnx", work / "out"
    model, native = vitrail.load(device="cpu"), vitrail.load(size="native", device="cpu")
    sized = {side: vitrail.load(size=side, device="cpu") for side in (224, 672)}
    return {
        "predict": (folders, lambda x: ["predict", x], model.predict, [timm_loop]),
        "embed": (folders, lambda x: ["embed", x, "--output", work / "vectors.npz"], model.embed, [timm_loop]),
        "evaluate": (folders, lambda x: ["evaluate", x], model.evaluate, [timm_loop]),
        "native": (mixed, lambda x: ["predict", x, "--size", "native"], native.predict, [transformers_at_own_sizes]),
        "train": (
            sets,
            lambda x: ["train", x, "--tune", "head", "--output", out],
            lambda x: vitrail.train(x, out, tune="head"),
            [logistic_regression],
        ),
        "explain": (
            list(sized),
            lambda x: ["explain", image, "--size", x, "--output", work / "map.png"],
            lambda x: sized[x].explain(image).values,
            [grad_cam, image],
        ),
        "export": (
            ["swin_tiny", "vit_base"],
            lambda x: ["export", "--model", x, "--format", "onnx", "--output", onnx],
            lambda x: vitrail.load(x, device="cpu").export(onnx),
            [torch_onnx, work / "peer.onnx"],
        ),
        "inspect": (
            [224, 704],
            lambda x: ["inspect", "--model", "vit_base", "--size", x],
            lambda x: report(describe("vit_base"), (x, x)),
            [flop_counter],
        ),
    }


def main():
    import peers

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", nargs="+")
    options = parser.parse_args()
    print(peers.machine(), flush=True)
    os.environ |= {"HF_HUB_OFFLINE": "1", "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}

    def seconds(call, given):
        start = time.perf_counter()
        call(given)
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as work:
        table = cases(options.data, Path(work))
        for name in options.cases or table:
            inputs, command, ours, (peer, *arguments) = table[name]
            theirs = peer(*arguments)
            for given in inputs:
                if given is inputs[0] or name == "explain":  # which has a model for each size
                    ours(given), theirs(given)
                if name == "explain":
                    peers.measured("-m", "vitrail", *command(given))
                script = f"import verbs; verbs.{peer.__name__}(*{list(map(str, arguments))})({str(given)!r})"
                shell = peers.measured("-m", "vitrail", *command(given))[0], peers.measured("-c", script)[0]
                figures = "shell {:.1f} s against {:.1f}; Python {:.2f} s against {:.2f}"
                figures = figures.format(*shell, seconds(ours, given), seconds(theirs, given))
                print(f"{name}, {str(given).removeprefix(work).strip('/')}: {figures}", flush=True)


if __name__ == "__main__":
    main()
