"""Archives that hold their data twice, as flowers/rose and flowers/flowers/rose."""

import filecmp

from vitrail.data.layouts.tree import Tree, by_folder, folder_of, name_of, spread, subfolders
from vitrail.data.layouts.words import part_named

_FILES_COMPARED = 20


def second_copies(tree: Tree) -> set[str]:
    """The files of each folder that repeats the subfolders that lie beside it, file for file."""
    names_in = subfolders(tree.image_folders)
    copies: set[str] = set()
    for folder, names in names_in.items():
        outer = folder_of(folder)
        is_candidate = folder and not part_named(name_of(folder)) and len(names) > 1 and names < names_in[outer]
        if is_candidate and _repeats(tree, folder):
            copies.update(file for file in (*tree.images, *tree.others) if file.startswith(folder + "/"))
    return copies


def _repeats(tree: Tree, folder: str) -> bool:
    outer = folder.removesuffix(name_of(folder))
    inside = [image for image in tree.images if image.startswith(folder + "/")]
    twins = [outer + image.removeprefix(folder + "/") for image in inside]
    for twin_folder, images in by_folder(twins).items():
        if images != tree.image_folders.get(twin_folder):
            return False
    compared = zip(spread(inside, _FILES_COMPARED), spread(twins, _FILES_COMPARED), strict=True)
    try:
        return all(filecmp.cmp(tree.path(image), tree.path(twin), shallow=False) for image, twin in compared)
    except OSError:
        return False
