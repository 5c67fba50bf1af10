"""What `gpu.py` times. Each contender returns its step, and what it found on checking itself against plain fp32."""

import copy
import shutil
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import timm
import torch
import torch.nn.functional as F
from PIL import Image
from torchvision import transforms

import vitrail
from vitrail.engines.cuda_replay import CALLS_BEFORE_RECORDING, Replayed
from vitrail.engines.graph import probe
from vitrail.kernels.fp8 import use_fp8
from vitrail.kernels.operation import verdicts
from vitrail.nn.block import set_stochastic_depth
from vitrail.threads import cores
from vitrail.training.replay import ReplayedTraining

TIMM_NAMES = {
    "swin_tiny": "swin_tiny_patch4_window7_224",
    "swin_base": "swin_base_patch4_window7_224",
    "vit_base": "vit_base_patch16_224",
}
PEERS = {"timm": None, "timm compiled": "default", "timm autotuned": "max-autotune"}  # the mode of `torch.compile`
KEEP = tuple(patches / 196 for patches in (196, 179, 154, 129, 104, 84, 69, 54, 41, 29, 19, 19))  # 8.4 GMACs
PHOTOS = 10_240
STOCHASTIC_DEPTH, TRAINING_BATCH = 0.1, 256


def images(batch, size):
    return torch.randn(batch, 3, size, size, device="cuda").contiguous(memory_format=torch.channels_last)


def checked(result, expected, tolerance):
    error = ((result.float() - expected).norm() / expected.norm()).item()
    assert error < tolerance, f"{error} away from the plain path"
    assert verdicts and all(verdicts.values()), "a kernel failed its trial"
    return {"error": error}


def peer(name, size=224, **options):
    timm.layers.set_fused_attn(True, experimental=True)  # Swin's counts as experimental
    with torch.device("cuda"):
        return timm.create_model(TIMM_NAMES[name], img_size=size, **options).to(memory_format=torch.channels_last)


def load(name):
    return vitrail.load(name, pretrained=False, device="cuda")


def timm_inference(name, batch, size, mode, _):
    torch.set_grad_enabled(False)
    module, x = peer(name, size).bfloat16().eval(), images(batch, size).bfloat16()
    return partial(torch.compile(module, mode=mode) if mode else module, x), {}


def our_inference(name, batch, size, _, optimized=False):
    torch.set_grad_enabled(False)
    model, x = load(name), images(batch, size)
    plain, module = model.runner.checkpoint.module().cuda(), copy.deepcopy(model.module).bfloat16()
    if optimized:
        plain.spec = module.spec = replace(module.spec, keep=KEEP)
        use_fp8(module)
    expected, x = plain(x[-4:]), x.bfloat16()
    facts = checked(module(x)[-4:], expected, 0.2 if optimized else 0.03)
    return partial(Replayed(lambda x: [module(x)], x), x), facts


def training_step(module, forward):
    x, classes = images(TRAINING_BATCH, 224), torch.randint(1000, (TRAINING_BATCH,), device="cuda")
    optimiser = torch.optim.AdamW(module.train().parameters(), 1e-4, fused=True)

    def step():
        with torch.autocast("cuda", torch.bfloat16):
            loss = F.cross_entropy(forward(x), classes)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    return step


def timm_training(mode, _):
    module = peer("swin_tiny", drop_path_rate=STOCHASTIC_DEPTH)
    return training_step(module, torch.compile(module, mode=mode) if mode else module), {}


def our_training(replayed, _):
    model, x = load("swin_tiny"), images(16, 224)
    plain, module = model.runner.checkpoint.module().cuda(), model.module.train()
    replay = ReplayedTraining(module)

    def forward(x):
        logits = replay(x) if replayed else module(x)
        assert replay.calls <= CALLS_BEFORE_RECORDING or replay.recording, "the step was not recorded"
        return logits

    def gradient(module, forward, rounded):
        with torch.autocast("cuda", torch.bfloat16, enabled=rounded):
            loss = F.cross_entropy(forward(x), torch.arange(len(x), device="cuda"))
        return torch.cat([part.flatten() for part in torch.autograd.grad(loss, list(module.parameters()))])

    *_, ours = (gradient(module, forward, True) for _ in range(CALLS_BEFORE_RECORDING + 1))
    facts = checked(ours, gradient(plain, plain, False), 0.03)
    set_stochastic_depth(module, STOCHASTIC_DEPTH)
    return training_step(module, forward), facts


def timm_latency(name, _):
    step, facts = timm_inference(name, 1, 224, None, None)
    return lambda: step().cpu(), facts


def our_latency(name, _):
    engine, pixels = load(name).runner.engine(), probe((224, 224))
    return lambda: list(engine.run(pixels)), {}


def write_photos(folder):
    """JPEG files of the size and weight of ImageNet's: 500x375 and about 90 kB."""
    for index, pixels in enumerate(probe((375, 500), 64)):
        Image.fromarray(pixels).save(folder / f"{index:05}.jpg", quality=95)
    for index in range(64, PHOTOS):
        shutil.copy(folder / f"{index % 64:05}.jpg", folder / f"{index:05}.jpg")


class Photos(torch.utils.data.Dataset):
    def __init__(self, folder):
        self.files = sorted(folder.iterdir())
        resize = transforms.Resize((224, 224), transforms.InterpolationMode.BICUBIC)
        self.transform = transforms.Compose([resize, transforms.PILToTensor()])

    def __len__(self):
        return len(self.files)

    def __getitem__(self, index):
        return self.transform(Image.open(self.files[index]).convert("RGB"))


def timm_files(folder):
    """The loop at its best: workers that are already up, uint8 batches, pinned, normalised on the device."""
    torch.set_grad_enabled(False)
    module, photos = peer("swin_tiny").bfloat16().eval(), Photos(folder)
    loader = torch.utils.data.DataLoader(photos, 128, num_workers=cores(), pin_memory=True, persistent_workers=True)
    mean, std = (255 * torch.tensor(module.pretrained_cfg[key]).view(3, 1, 1).cuda() for key in ("mean", "std"))

    def step():
        logits = [module(((batch.cuda(non_blocking=True) - mean) / std).bfloat16()) for batch in loader]
        return torch.cat(logits).float().softmax(1).cpu()

    return step, {}


def our_files(folder):
    model, files = load("swin_tiny"), sorted(folder.iterdir())
    on_device, on_host = (torch.from_numpy(np.array(model.embed(some)[:64])) for some in (files[:1024], files[:64]))
    return partial(model.predict, folder), checked(on_device, on_host, 0.03)


@dataclass
class Case:
    title: str
    target: float
    contenders: dict
    peers_of: str | None = None  # the case whose peers this one is compared with


def inference(title, target, *model):
    peers = {name: partial(timm_inference, *model, mode) for name, mode in PEERS.items()}
    return Case(title, target, peers | {"vitrail": partial(our_inference, *model)})


def latency(title, name):
    return Case(title, 3, {"timm": partial(timm_latency, name), "vitrail": partial(our_latency, name)})


CASES = {
    "swin_tiny": inference("Swin-T, batch 256", 2, "swin_tiny", 256, 224),
    "swin_base": inference("Swin-B, batch 256", 2, "swin_base", 256, 224),
    "swin_800": inference("Swin-T at 800 px, batch 16", 2, "swin_tiny", 16, 800),
    "training": Case(
        "Swin-T training step, batch 256",
        1.5,
        {name: partial(timm_training, mode) for name, mode in PEERS.items()}
        | {"vitrail": partial(our_training, False)},
    ),
    "training_replayed": Case("the same, replayed", 1.5, {"vitrail": partial(our_training, True)}, peers_of="training"),
    "vit_base": inference("ViT-B, batch 256", 1, "vit_base", 256, 224),
    "vit_optimized": Case(
        "ViT-B with 8.4 GMACs of tokens and fp8",
        2,
        {"vitrail": partial(our_inference, "vit_base", 256, 224, optimized=True)},
        peers_of="vit_base",
    ),
    "swin_latency": latency("Swin-T, one image", "swin_tiny"),
    "vit_latency": latency("ViT-B, one image", "vit_base"),
    "files": Case(f"Swin-T, {PHOTOS:,} JPEG files to answers", 2, {"timm": timm_files, "vitrail": our_files}),
}
