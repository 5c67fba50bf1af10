"""A video is an input: its frames get the answers that they would get as files."""

import csv
import json
import sys
import weakref
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from support import cli, json_lines, noise_image

import vitrail
from vitrail.data import video as video_module
from vitrail.data.decode import open_image
from vitrail.data.read import read_dataset
from vitrail.data.video import read_frames
from vitrail.inference import inputs

MODELS = Path(__file__).parents[1] / "checkpoints/format_1"
VIT = ["--model", MODELS / "vit"]


def write_video(path, frames=12, codec="h264", size=(48, 64), turn=None, times=None, sound=0, **options):
    """Ten frames a second, or at `times`. `turn` is the degrees anticlockwise, and whether to mirror."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w", options=options) as container:
        stream = container.add_stream(codec, 10 if codec != "mpeg2video" else 25)
        stream.codec_context.height, stream.codec_context.width = size
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        if turn:
            stream.set_display_rotation(turn[0], hflip=turn[1])
        if sound:
            audio = container.add_stream("aac", 8000, layout="mono")
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound), np.float32), "fltp", "mono")
            silence.rate = 8000
            silence.pts = 0
            container.mux([*audio.encode(silence), *audio.encode(None)])
        for index in range(frames):
            frame = av.VideoFrame.from_image(Image.fromarray(noise_image(6, 8, index)).resize(size[::-1]))
            if times:
                frame.pts = round(1000 * times[index])
                frame.time_base = Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def decoded(path):
    with av.open(path) as container:
        return [(frame.time, frame.to_image()) for frame in container.decode(video=0)]


def save_frames(video, folder):
    folder.mkdir()
    for index, (_, image) in enumerate(decoded(video)):
        image.save(folder / f"{index:03}.png")
    return folder


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / "clip.mp4")


@pytest.mark.parametrize("name", ["vit", "detector", "segmenter"])
def test_frames_get_the_answers_of_the_same_frames_as_files(clip, tmp_path, varied_segmenter, name):
    model = varied_segmenter if name == "segmenter" else MODELS / name
    options = ["--model", model, "--json", *(["--threshold", 0, "--top", 3] if name == "detector" else [])]
    as_files = json_lines(cli("predict", save_frames(clip, tmp_path / "frames"), *options))
    as_video = json_lines(cli("predict", clip, *options))
    assert [row["predictions"] for row in as_video] == [row["predictions"] for row in as_files]
    assert as_video[0]["predictions"] != as_video[1]["predictions"]
    assert [(row["path"], row["frame"], row["time"]) for row in as_video] == [(str(clip), i, i / 10) for i in range(12)]
    assert json_lines(cli("predict", clip, *options, "--every", 5)) == as_video[::5]


def test_python_takes_a_video_where_it_takes_a_folder(clip, tmp_path):
    model = vitrail.load(MODELS / "vit")
    frames = save_frames(clip, tmp_path / "frames")
    results = model.predict([str(clip), frames / "000.png"], every=4)
    assert [(result.path, result.frame_index, result.time) for result in results] == [
        *((clip, index, index / 10) for index in (0, 4, 8)),
        (frames / "000.png", None, None),
    ]
    assert len(model.predict(clip)) == 12
    np.testing.assert_allclose(model.embed(clip), model.embed(frames), atol=1e-5)
    with pytest.raises(vitrail.VitrailError, match="whole number"):
        model.predict(clip, every=0)


def test_tables_and_vectors_carry_the_frame_and_its_time(tmp_path):
    video = write_video(tmp_path / "a.mkv", 3, times=[5, 5.04, 6.5])
    Image.fromarray(noise_image()).save(tmp_path / "b.png")
    given = [video, tmp_path / "b.png", *VIT]
    assert cli("predict", *given, "--top", 1, "--output", tmp_path / "out.csv").returncode == 0
    table = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["frame"], row["time"]) for row in table] == [("0", "0.0"), ("1", "0.04"), ("2", "1.5"), ("", "")]
    assert cli("embed", *given, "--output", tmp_path / "out.npz").returncode == 0
    arrays = np.load(tmp_path / "out.npz")
    assert arrays["frames"].tolist() == [0, 1, 2, -1] and len(arrays["embeddings"]) == len(arrays["paths"]) == 4
    np.testing.assert_array_equal(arrays["times"], [0, 0.04, 1.5, np.nan])


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirror", [False, True])
def test_rotation_is_honoured(tmp_path, degrees, mirror):
    video = write_video(tmp_path / "a.mov", 2, turn=(degrees, mirror))
    for frame, (_, stored) in zip(read_frames(video), decoded(video), strict=True):
        expected = np.rot90(stored, degrees // 90)
        np.testing.assert_array_equal(open_image(frame.image).image, expected[:, ::-1] if mirror else expected)


@pytest.mark.parametrize(
    ("name", "codec", "sound"),
    [
        ("a.mp4", "h264", 3),
        ("a.mkv", "h264", 3),
        ("a.webm", "libvpx-vp9", 0),
        ("a.avi", "mpeg4", 0),
        ("a.MTS", "h264", 3),
        ("a.mpg", "mpeg2video", 0),
        ("a.wmv", "wmv2", 0),
        ("a.flv", "h264", 0),
        ("http:%d.mp4", "h264", 0),
    ],
)
def test_a_whole_video_gives_all_frames_even_if_its_sound_is_longer(tmp_path, name, codec, sound):
    frames = list(read_frames(write_video(tmp_path / name, codec=codec, sound=sound)))
    np.testing.assert_allclose([frame.time for frame in frames], np.arange(12) / (25 if "mpg" in name else 10))


@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {})])
@pytest.mark.parametrize("threads", [1, 4])
def test_a_video_that_is_cut_off_gives_its_frames_and_an_error(tmp_path, monkeypatch, name, options, threads):
    monkeypatch.setattr(video_module, "cores", lambda: threads)
    video = write_video(tmp_path / name, 40, **options)
    with av.open(video) as container:
        packet = list(container.demux())[30]
    whole = json_lines(cli("predict", video, *VIT, "--json"))
    video.write_bytes(video.read_bytes()[: packet.pos + packet.size // 2])
    done = cli("predict", video, write_video(tmp_path / "next.mp4", 1), *VIT, "--json", "--draw", tmp_path / "drawn")
    *frames, error, following = rows(done)
    assert len(frames) == 30 and frames[:25] == whole[:25]
    assert str(video) in error["error"] and following["predictions"] and done.returncode == 1
    assert len(decoded(tmp_path / "drawn/a.mp4")) == len(frames)


def test_coco_has_the_upright_size_of_each_frame(tmp_path):
    video = write_video(tmp_path / "a.mov", 2, turn=(90, False))
    assert cli("predict", video, *VIT, "--output", tmp_path / "a.json").returncode == 0
    last = json.loads((tmp_path / "a.json").read_text())["images"][-1]
    assert last == {"id": 2, "file_name": "a.mov", "height": 64, "width": 48, "frame": 1, "time": 0.1}


def test_the_frames_after_damage_are_read(tmp_path):
    video = write_video(tmp_path / "a.mp4", 20, codec="mpeg4")
    with av.open(video) as container:
        packet = list(container.demux())[5]
    content = bytearray(video.read_bytes())
    content[packet.pos : packet.pos + packet.size] = bytes(packet.size)
    video.write_bytes(content)
    *frames, error = rows(cli("predict", video, *VIT, "--json"))
    assert frames[-1]["time"] == 1.9 and "damaged" in error["error"]


@pytest.mark.parametrize(
    "content",
    [
        "",
        "not a video",
        "ffconcat version 1.0\nfile clip.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.mp4\n#EXT-X-ENDLIST\n",
        None,
    ],
    ids=["empty", "text", "concat", "playlist", "missing"],
)
def test_what_is_no_video_is_an_error_and_a_playlist_is_not_followed(clip, tmp_path, monkeypatch, content):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        Path("list.mp4").write_text(content)
    done = cli("predict", "list.mp4", *VIT, "--json", "--draw", "drawn")
    (row,) = rows(done)
    assert row["error"].startswith("cannot read list.mp4") and done.returncode == 1
    assert not Path("drawn").exists()


def test_a_folder_of_photos_gives_its_videos_only_on_request(clip, tmp_path):
    assert len(json_lines(cli("predict", tmp_path, *VIT, "--json"))) == 12
    Image.fromarray(noise_image()).save(tmp_path / "photo.jpg")
    done = cli("predict", tmp_path, *VIT, "--json")
    assert len(json_lines(done)) == 1 and "clip.mp4" in done.stderr
    assert len(json_lines(cli("predict", tmp_path, *VIT, "--json", "--every", 6))) == 3


def test_without_pyav_one_line_names_the_extra(clip, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    done = cli("predict", clip, *VIT)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "vitrail[video]" in done.stderr
    Image.fromarray(noise_image()).save(tmp_path / "photo.jpg")
    assert len(json_lines(cli("predict", tmp_path, *VIT, "--json"))) == 1


def test_the_drawing_is_an_upright_video_at_the_frames_times_and_is_no_input(tmp_path):
    video = write_video(tmp_path / "a.mov", 6, turn=(90, False), times=[0, 0.1, 0.15, 0.4, 1, 1.1])
    command = ["predict", tmp_path, "--model", MODELS / "detector", "--threshold", 1, "--draw", tmp_path / "drawn"]
    for _ in range(2):
        assert len(json_lines(cli(*command, "--every", 2, "--json"))) == 3
    for (time, drawn), (shown, stored) in zip(decoded(tmp_path / "drawn/a.mp4"), decoded(video)[::2], strict=True):
        assert time == pytest.approx(shown)
        assert np.abs(np.asarray(drawn, float) - np.rot90(stored)).mean() < 8
    (tmp_path / "drawn/a.mp4").write_bytes(b"mine")
    assert "stays" in cli("predict", video, *command[2:]).stderr
    assert "one of the inputs" in cli("predict", write_video(tmp_path / "b.mp4"), *VIT, "--draw", tmp_path).stderr


def test_masks_and_data_sets_have_a_file_for_each_frame(clip, tmp_path, varied_segmenter):
    options = ["--every", 5, "--masks", tmp_path / "masks", "--dataset", tmp_path / "set", "--draw", tmp_path / "drawn"]
    for _ in range(2):  # the second run must not take the first one's pictures for the folder's photos
        assert len(json_lines(cli("predict", tmp_path, "--model", varied_segmenter, *options, "--json"))) == 3
    dataset = read_dataset(tmp_path / "set")
    for sample, index in zip(dataset.train, (0, 5, 10), strict=True):
        assert sample.path.name == f"clip_{index:06}.png"
        np.testing.assert_array_equal(Image.open(sample.path), decoded(clip)[index][1])
        np.testing.assert_array_equal(
            Image.open(tmp_path / f"masks/clip.mp4/{index:06}.png"), dataset.read_mask(sample)
        )
    Image.new("P", (2, 2)).save(tmp_path / "masks/clip.mp4/000010.png")
    done = cli("predict", clip, "--model", varied_segmenter, *options, "--json")
    assert "stays" in done.stderr and not done.stdout


def test_frames_are_not_kept(tmp_path, monkeypatch):
    alive = []
    most = 0

    def watched(path, every):
        nonlocal most
        for frame in read_frames(path, every):
            alive.append(weakref.ref(frame.image))
            most = max(most, sum(image() is not None for image in alive))
            yield frame

    monkeypatch.setattr(inputs, "read_frames", watched)
    monkeypatch.setattr("vitrail.data.prefetch.cores", lambda: 2)
    assert len(json_lines(cli("predict", write_video(tmp_path / "a.mp4", 100), *VIT, "--json"))) == len(alive) == 100
    assert most < 16
