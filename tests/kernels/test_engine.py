"""The GPU engine against the plain one. Only the choice of files to decode on the device is tested without a GPU."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import ExifTags, Image, ImageCms
from support import needs_gpu, noise_image, randomise

from vitrail.data.preprocess import prepare
from vitrail.engines import cuda
from vitrail.engines.cuda_decode import decoded, read_ordinary
from vitrail.engines.graph import check_close, probe
from vitrail.engines.pytorch import TorchEngine
from vitrail.errors import UnreadableImage, VitrailError
from vitrail.nn import build
from vitrail.spec import ClassifierSpec, DETRSpec, Preprocess, ResNetSpec, SegmenterSpec, Spec, SwinSpec, ViTSpec

RULE = Preprocess(size=(64, 96), fit="crop", crop_fraction=0.9)
SWIN = SwinSpec(width=32, depths=(2, 1), heads=(1, 2), windows=(7, 4))
SPECS = {
    "swin": (SWIN, ClassifierSpec()),
    "vit": (ViTSpec(width=160, depth=2, heads=5), ClassifierSpec()),
    "merging": (ViTSpec(width=288, depth=3, heads=9, keep=(0.8, 0.6, 0.6)), ClassifierSpec()),
    "segmenter": (SWIN, SegmenterSpec()),
    "detr": (ResNetSpec(depths=(1, 1, 1, 1), bottleneck=False), DETRSpec(encoder_depth=1, decoder_depth=1)),
}


def engines(name, precision="auto", fp8=False):
    spec = Spec(backbone=SPECS[name][0], head=SPECS[name][1], labels=tuple("abcde"))
    plain = TorchEngine(randomise(build(spec)), RULE, "forward", "cpu", "fp32")
    return plain, cuda.CudaEngine(randomise(build(spec)), RULE, "forward", "cuda:0", precision, fp8)


def assert_alike(results, expected, tolerance):
    def joined(rows):
        return [np.concatenate([part.ravel() for part in parts]) for parts in zip(*rows, strict=True)]

    check_close(joined(results), joined(expected), tolerance, "the GPU engine")


@pytest.fixture
def files(tmp_path):
    """Files named for whether they are ordinary."""
    image = Image.fromarray(probe((201, 303))[0])
    turned = Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red, green = (srgb.index(tag) for tag in (b"rXYZ", b"gXYZ"))
    swapped = bytearray(srgb)
    swapped[red], swapped[green] = b"gr"
    for name, options in {
        "ordinary.jpg": {},
        "ordinary-444.jpg": {"subsampling": 0},
        "ordinary-srgb.jpg": {"icc_profile": srgb},
        "profile.jpg": {"icc_profile": bytes(swapped)},
        "turned.jpg": {"exif": turned},
        "progressive.jpg": {"progressive": True},
        "rgb.jpg": {"keep_rgb": True},
        "png.jpg": {"format": "png"},
    }.items():
        image.save(tmp_path / name, **options)
    for mode in "L", "CMYK":
        image.convert(mode).save(tmp_path / f"{mode}.jpg")
    whole = (tmp_path / "ordinary.jpg").read_bytes()
    (tmp_path / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "empty.jpg").touch()
    return [*sorted(tmp_path.iterdir()), tmp_path / "missing.jpg"]


def test_only_ordinary_files_go_to_the_device(files):
    assert [bool(read_ordinary(file, RULE)) for file in files] == [file.name.startswith("ordinary") for file in files]
    assert read_ordinary(noise_image(), RULE) is None


@needs_gpu
def test_decoding_on_the_device_gives_the_common_path_s_pixels(files):
    batches = list(decoded(files, RULE, 4, torch.device("cuda:0")))
    pixels = iter(torch.cat([pixels for _, pixels in batches]).cpu().numpy())
    for file, frame in zip(files, (frame for frames, _ in batches for frame in frames), strict=True):
        if file.stem in ("cut", "empty", "missing"):
            assert isinstance(frame, UnreadableImage)
        else:
            wanted = prepare(file, RULE)
            assert frame == wanted.frame
            assert np.abs(next(pixels).astype(int) - wanted.pixels).mean() < 1


@needs_gpu
def test_a_long_job_keeps_its_order_and_its_errors(files, monkeypatch):
    monkeypatch.setattr(cuda, "_WORTH_DEVICE_DECODING", 1)
    plain, engine = engines("swin")
    engine.pixels_per_batch = 2 * 64 * 96
    images = [files[-1]] * 3 + [*files, noise_image()] * 3
    for result, expected in zip(engine.answer(images, RULE), plain.answer(images, RULE), strict=True):
        assert type(result) is type(expected)
        if not isinstance(result, UnreadableImage):
            assert_alike([result.outputs], [expected.outputs], 0.05)


@needs_gpu
@pytest.mark.parametrize(("precision", "tolerance"), [("auto", 0.04), ("fp32", 1e-4)])
@pytest.mark.parametrize("name", ["swin", "vit", "segmenter", "detr"])
def test_every_kind_of_model_answers_as_on_a_cpu(name, precision, tolerance):
    plain, engine = engines(name, precision)
    engine.pixels_per_batch = 2 * 64 * 96
    pixels = [*probe((64, 96), 9), *probe((70, 50)), *probe((64, 96), 4)]
    assert_alike(list(engine.run(pixels)), list(plain.run(pixels)), tolerance)
    assert precision == "fp32" or engine.forward.recordings


@needs_gpu
def test_token_merging_and_fp8_are_recorded_too():
    plain, engine = engines("merging", fp8=True)
    engine.pixels_per_batch = 2 * 64 * 96
    assert_alike(list(engine.run(probe((64, 96), 10))), list(plain.run(probe((64, 96), 10))), 0.25)
    assert engine.forward.recordings


@needs_gpu
def test_a_recording_made_in_inference_mode_serves_outside_it():
    (plain, engine), pixels = engines("swin"), probe((64, 96), 4)
    with torch.inference_mode():
        for image in pixels[:3]:
            list(engine.run([image]))
    assert engine.forward.recordings
    assert_alike(list(engine.run(pixels[3:])), list(plain.run(pixels[3:])), 0.04)


@needs_gpu
def test_each_thread_gets_its_own_answers(monkeypatch):
    (_, engine), pixels, replay = engines("vit"), probe((64, 96), 8), torch.cuda.CUDAGraph.replay
    alone = [next(engine.run([image])) for image in pixels]
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: (time.sleep(0.02), replay(graph)))
    with ThreadPoolExecutor(4) as threads:
        assert_alike(list(threads.map(lambda image: next(engine.run([image])), pixels)), alone, 1e-3)


@needs_gpu
def test_batches_shrink_when_memory_runs_out():
    plain, engine = engines("swin")
    pixels = list(probe((448, 448), 2))
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + 200e6
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        assert_alike(list(engine.run(pixels * 100))[-2:], list(plain.run(pixels)), 0.04)
        assert engine.batch_size(448, 448) < 64
        with pytest.raises(VitrailError, match="smaller --size"):
            list(engine.run([np.zeros((4000, 4000, 3), np.uint8)]))
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
