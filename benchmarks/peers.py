"""What a user would run instead, each at its best settings, and a fair way to time it."""

import os
import platform
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from PIL import Image

from vitrail.engines.runtime import core, ov  # with its usage reporting off, which also silences NNCF's

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

TIMM_SWIN = "hf-hub:timm/swin_tiny_patch4_window7_224.ms_in1k"


def machine() -> str:
    abilities = ", ".join(core().get_property("CPU", "OPTIMIZATION_CAPABILITIES"))
    name = core().get_property("CPU", "FULL_DEVICE_NAME").strip()
    versions = f"Python {platform.python_version()}, torch {torch.__version__}, OpenVINO {ov.__version__}"
    return f"{name}, {os.cpu_count()} cores, {torch.backends.cpu.get_cpu_capability()} ({abilities}); {versions}"


class Logits(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, images):
        return self.model(images).logits


def publishers(repository):
    """A transformers classifier as a module, and its function from a path to an input."""
    from transformers import AutoImageProcessor, AutoModelForImageClassification

    processor = AutoImageProcessor.from_pretrained(repository)

    def transform(path):
        return processor(Image.open(path).convert("RGB"), return_tensors="pt")["pixel_values"][0]

    return Logits(AutoModelForImageClassification.from_pretrained(repository)).eval(), transform


def timms(name, **settings):
    import timm

    model = timm.create_model(name, **({"pretrained": True} | settings)).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    return model, lambda path: transform(Image.open(path).convert("RGB"))


def torch_loop(module, transform, bf16=False, batch=8):
    @torch.inference_mode()
    def run(paths):
        with torch.autocast("cpu", enabled=bf16):
            parts = (paths[start : start + batch] for start in range(0, len(paths), batch))
            return np.concatenate([module(torch.stack(list(map(transform, part)))).argmax(1) for part in parts])

    return run


def to_openvino(module, example):
    with torch.no_grad():
        return ov.convert_model(module, example_input=example[None], input=[1, *example.shape])


def openvino_loop(model, transform):
    """Throughput mode, an asynchronous queue, and decoding on another thread."""
    queue = ov.AsyncInferQueue(
        core().compile_model(model, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"}), 2 * os.cpu_count()
    )

    def run(paths):
        answers = np.zeros(len(paths), int)
        queue.set_callback(lambda request, index: answers.put(index, request.get_output_tensor().data.argmax()))
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # or PyTorch's idle threads would spin on OpenVINO's cores
        with ThreadPoolExecutor(1) as pool:
            for index, image in enumerate(pool.map(transform, paths)):
                queue.start_async(image[None].numpy(), index)
        queue.wait_all()
        torch.set_num_threads(threads)
        return answers

    return run


def vitrail_loop(model):
    return lambda paths: np.array([result.index for result in model.predict(paths)])


def race(runners, paths, rounds=3):
    """Each runner's images a second and answers. They take turns on parts of `paths`, so that noise hits all alike."""
    seconds, answers = dict.fromkeys(runners, 0.0), {name: [] for name in runners}
    for run in runners.values():
        run(paths[:8])
    size = -(-len(paths) // rounds)
    for first in range(0, len(paths), size):
        for name, run in runners.items():
            start = time.perf_counter()
            answers[name].append(run(paths[first : first + size]))
            seconds[name] += time.perf_counter() - start
    return {name: (len(paths) / seconds[name], np.concatenate(answers[name])) for name in runners}


def measured(*command):
    """The seconds and peak megabytes of a new Python process. A small parent starts it, whose memory it inherits."""
    parent = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0);"
        "print(time.perf_counter() - start, usage.ru_maxrss / 1000); sys.exit(status != 0)"
    )
    printed = subprocess.check_output([sys.executable, "-c", parent, sys.executable, *map(str, command)])
    return tuple(map(float, printed.split()))
