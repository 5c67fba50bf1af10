import itertools
import threading

import pytest

from vitrail.data.decode import image_size
from vitrail.data.prefetch import prefetch
from vitrail.data.scan import find_images
from vitrail.errors import VitrailError


def test_finds_images_in_order_and_ignores_junk(make):
    names = ["a b/[1] 100%.jpeg", "a b/é.jfif", "b.JPG", "c/d/e.png"]
    junk = [".DS_Store", "._b.jpg", "Thumbs.db", "__MACOSX/b.jpg", ".ipynb_checkpoints/b.jpg", "notes.txt", "png"]
    root = make(*names, **dict.fromkeys(junk, "junk"))
    found = find_images([root])
    assert found == [root / name for name in names]
    assert {image_size(path) for path in found} == {(48, 64)}


def test_files_stay_as_given(make):
    root = make("a.jpg")
    paths = [root / "missing.jpg", root / "a.dat", root / ("x" * 5000), root / "a.jpg"]
    assert find_images(map(str, paths)) == paths


def test_links_are_followed_but_not_in_circles(make):
    root = make("in/a.jpg", "out/b.jpg") / "in"
    for name, target in {"loop": root, "up": root.parent, "self": root / "self", "out": root.parent / "out"}.items():
        (root / name).symlink_to(target)
    assert find_images([root]) == [root / "a.jpg", root / "out/b.jpg"]


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(VitrailError, match="holds no images"):
        find_images([tmp_path])


def test_prefetch_keeps_order_when_work_ends_out_of_order():
    second_done = threading.Event()

    def work(item):
        assert item != 0 or second_done.wait(30)
        second_done.set()
        return -item

    assert list(prefetch(work, range(50), workers=2)) == [-item for item in range(50)]


def test_prefetch_is_lazy_and_bounded():
    source = itertools.count()
    results = prefetch(str, source, workers=2)
    assert next(source) == 0
    assert next(results) == "1"
    results.close()
    assert next(source) < 12


def test_prefetch_raises_in_place():
    results = prefetch(lambda item: 1 // item, [1, 0, 1])
    assert next(results) == 1
    with pytest.raises(ZeroDivisionError):
        next(results)
