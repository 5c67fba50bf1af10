"""A video against its frames as files: answers, CPU time and peak memory of `vitrail predict`.

python benchmarks/video.py PHOTO [--model M] [--frames N] [--height H]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av
from PIL import Image


def write_pan(photo: Path, video: Path, frames: int, height: int) -> None:
    """An H.264 video that pans across the photo."""
    width = height * 16 // 9 // 2 * 2
    scene = Image.open(photo).convert("RGB").resize((2 * width, 2 * height))
    with av.open(video, "w") as container:
        stream = container.add_stream("h264", 30, {"preset": "veryfast"})
        stream.codec_context.width = width
        stream.codec_context.height = height
        for index in range(frames):
            left = index * width // frames
            view = scene.crop((left, height // 2, left + width, height // 2 + height))
            container.mux(stream.encode(av.VideoFrame.from_image(view)))
        container.mux(stream.encode(None))


def write_frames(video: Path, root: Path) -> None:
    for kind in ("png", "jpg"):
        (root / kind).mkdir()
    with av.open(video) as container:
        for index, frame in enumerate(container.decode(video=0)):
            image = frame.to_image()
            image.save(root / f"png/{index:06}.png", compress_level=1)
            image.save(root / f"jpg/{index:06}.jpg", quality=95)


def predict(path: Path, model: str) -> tuple[list[object], str]:
    """The answers, and what they cost."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "vitrail", "predict", str(path), "--model", model, "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    answers = [json.loads(line)["predictions"] for line in process.stdout or ()]
    _, _, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    return answers, f"{usage.ru_utime + usage.ru_stime:.2f} s CPU, {wall:.2f} s wall, {usage.ru_maxrss // 1024} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--model", default="swin_tiny")
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--height", type=int, default=1080)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_pan(options.photo, root / "video.mp4", options.frames, options.height)
        write_frames(root / "video.mp4", root)
        predict(options.photo, options.model)  # fills the cache
        of_video, cost = predict(root / "video.mp4", options.model)
        print(f"video: {cost}")
        for kind in ("png", "jpg"):
            answers, cost = predict(root / kind, options.model)
            print(f"{kind} files: {cost}; the same answers: {answers == of_video}")


if __name__ == "__main__":
    main()
