"""Cost against resolution, as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from vitrail.planning.report import Report
from vitrail.results.figures import figure


def save_chart(reports: Mapping[str, Sequence[Report]], path: Path) -> None:
    """A curve for each named model. Against pixels, a cost that is linear in the tokens is a straight line."""
    with figure(path, 8, 3.2) as drawing:
        work, memory = drawing.subplots(1, 2)
        for name, each in reports.items():
            ordered = sorted(each, key=lambda report: report.size[0] * report.size[1])
            megapixels = [report.size[0] * report.size[1] / 1e6 for report in ordered]
            work.plot(megapixels, [report.gmacs for report in ordered], "o-", label=name)
            memory.plot(megapixels, [report.training_bytes / 1e9 for report in ordered], "o-")
        work.legend(work.lines, list(reports), frameon=False)
        work.set(xlabel="megapixels", ylabel="GMACs an image", xlim=0, ylim=0)
        memory.set(xlabel="megapixels", ylabel="GB to train", xlim=0, ylim=0)
