"""Small grey versions of pictures, and three ways to compare them: from the cheapest to the most exact.

- A fingerprint is 64 bits that stay nearly the same when a picture is resized or compressed again.
- A descriptor is a vector that also stays nearly the same when it is shifted, mirrored or turned.
- `dissimilarity` aligns two thumbnails and compares their detail.
"""

import hashlib
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from vitrail.data.decode import open_image
from vitrail.spec import Preprocess

SIDE = 32
_PADDED = 40  # a cross-correlation of this side finds shifts of up to a quarter of the picture
_NOISE_VARIANCE = 0.1  # of rounding to 8 bits: detail this faint is no evidence of a match
_WORTH_REFINING = 0.5  # the correlation after a whole-pixel shift
_REFINEMENTS = 3
_FREQUENCIES = 11


def thumbnail(path: Path, preprocess: Preprocess | None) -> tuple[np.ndarray, int]:
    """The picture squashed to (SIDE, SIDE) grey pixels, and a hash that only equal pictures share."""
    picture = open_image(path, (SIDE, SIDE), preprocess)
    box = picture.box
    small = picture.pixels(lambda layer: layer.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR, box))
    grey = np.atleast_3d(small).mean(axis=2).round().astype(np.uint8)
    digest = hashlib.sha256(b"".join(layer.tobytes() for layer in picture.layers)).digest()
    return grey, int.from_bytes(digest[:8])


def fingerprints(thumbnails: np.ndarray) -> np.ndarray:
    """One uint64 each. A bit is the sign of a fixed random sum of the low frequencies. Models store these."""
    low = fft.dctn(thumbnails.astype(np.float32), axes=(1, 2), norm="ortho")[:, :12, :12]
    whitened = low * np.hypot(*np.indices((12, 12)))
    random_bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"vitrail").digest(144 * 8), np.uint8))
    sums = whitened.reshape(-1, 144) @ (random_bits.reshape(144, 64) - 0.5)
    return np.packbits(sums > 0, axis=1).view("<u8")[:, 0]


def descriptors(thumbnails: np.ndarray) -> np.ndarray:
    """Unit vectors of Fourier magnitudes, averaged over the mirror images and turns of each picture."""
    taper = np.hanning(SIDE + 2)[1:-1].astype(np.float32) ** 0.5
    magnitudes = np.abs(fft.rfft2(_detail(thumbnails) * taper * taper[:, None]))[..., :_FREQUENCIES]
    rows = np.arange(_FREQUENCIES)
    down = magnitudes[:, rows]
    up = magnitudes[:, -rows]
    features = []
    for folded in (down + up, np.abs(down - up)):
        features += [folded + folded.mT, np.abs(folded - folded.mT)]
    vectors = np.sqrt(np.concatenate([each[:, *np.triu_indices(_FREQUENCIES)] for each in features], axis=1))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def dissimilarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For pairs of thumbnails, 1 minus the correlation of their detail, once `second` is aligned with `first`."""
    first = _detail(first)
    second, shifts = _best_pose(first, _detail(second))
    grid = np.stack([*np.indices((SIDE, SIDE)).reshape(2, -1) - (SIDE - 1) / 2, np.ones(SIDE**2)]).astype(np.float32)
    warps = np.concatenate([np.tile(np.eye(2), (len(first), 1, 1)), shifts[..., None]], axis=2).astype(np.float32)
    best = np.zeros(len(first), np.float32)
    pairs = np.arange(len(first))
    for step in range(_REFINEMENTS + 1):
        moved, overlap = _warp(second[pairs], warps[pairs] @ grid + (SIDE - 1) / 2)
        target = first[pairs].reshape(moved.shape) * overlap
        energies = [np.square(each).sum(1) + _NOISE_VARIANCE * SIDE**2 for each in (target, moved)]
        best[pairs] = np.maximum(best[pairs], (target * moved).sum(1) / np.sqrt(energies[0] * energies[1]))
        promising = best[pairs] > _WORTH_REFINING
        if step == _REFINEMENTS or not promising.any():
            break
        errors = target - moved * np.sqrt(energies[0] / energies[1])[:, None]
        pairs = pairs[promising]
        warps[pairs] += _affine_step(first[pairs], errors[promising], overlap[promising], grid)
    return 1 - best


def _detail(thumbnails: np.ndarray) -> np.ndarray:
    """A band-pass filter: it takes away the lighting, and the finest grain."""
    identity = np.eye(SIDE, dtype=np.float32)
    fine, coarse = (ndimage.gaussian_filter1d(identity, sigma, axis=0, mode="nearest") for sigma in (0.6, 1.6))
    pixels = thumbnails.astype(np.float32)
    return fine @ pixels @ fine.T - coarse @ pixels @ coarse.T


def _best_pose(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mirror image or turn of `second`, and its shift (N, 2), that correlate best with `first`."""
    poses = np.stack([np.rot90(face, turns, (1, 2)) for face in (second, second.mT) for turns in range(4)], axis=1)
    size = (_PADDED, _PADDED)
    correlations = fft.irfft2(fft.rfft2(poses, size) * fft.rfft2(first, size).conj()[:, None], size)
    offsets = np.arange(SIDE - _PADDED, _PADDED - SIDE + 1)
    allowed = correlations[:, :, offsets[:, None], offsets]
    pose, row, column = np.unravel_index(allowed.reshape(len(first), -1).argmax(1), allowed.shape[1:])
    return poses[np.arange(len(first)), pose], np.stack([offsets[row], offsets[column]], axis=1)


def _warp(images: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each image read at its points (N, 2, P), and which of them lie inside it."""
    inside = np.logical_and.reduce((points > -0.5) & (points < SIDE - 0.5), axis=1)
    rows, columns = points.clip(0, SIDE - 1).swapaxes(0, 1)
    rows = rows + SIDE * np.arange(len(images))[:, None]  # the images are read as one tall one
    return ndimage.map_coordinates(images.reshape(-1, SIDE), [rows, columns], order=1) * inside, inside


def _affine_step(target: np.ndarray, errors: np.ndarray, overlap: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The change (N, 2, 3) of each warp that best explains the `errors` (Lucas and Kanade, 1981)."""
    gradients = np.stack(np.gradient(target, axis=(1, 2)), axis=1).reshape(len(target), 2, 1, -1)
    jacobian = (gradients * grid).reshape(len(target), 6, -1) * overlap[:, None]
    damped = jacobian @ jacobian.mT * (1 + 0.01 * np.eye(6)) + np.eye(6)
    return 0.8 * np.linalg.solve(damped, jacobian @ errors[..., None]).reshape(-1, 2, 3)
