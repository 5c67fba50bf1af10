"""What a user can ask of a training."""

from dataclasses import dataclass

from vitrail.errors import UsageError
from vitrail.registry import task_for_option
from vitrail.spec import SizeLike

CHOICES: dict[str, tuple[str | None, ...]] = {
    "classes": (None, "top", "leaf"),
    "tune": (None, "head", "full"),
    "distill": (None, "hard", "soft"),
    "detector": (None, "dense", "detr"),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """None leaves a choice to the task."""

    model: str | None = None
    arch: str | None = None
    scratch: bool = False
    task: str | None = None
    classes: str | None = None
    minutes: float | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch: int | None = None
    size: SizeLike | None = None
    tune: str | None = None
    teacher: str | None = None
    distill: str | None = None
    detector: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.minutes is not None and self.epochs is not None:
            raise UsageError("give --minutes or --epochs, not both")
        for name in ("minutes", "epochs", "learning_rate", "batch"):
            if (value := getattr(self, name)) is not None and not 0 < value < float("inf"):
                raise UsageError(f"--{name.replace('_', '-')} must be more than 0, not {value}")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise UsageError(f"--{name} is {' or '.join(filter(None, choices))}, not {value!r}")
        if self.task is not None:
            task_for_option(self.task)  # raises for an unknown word
        if self.distill and not self.teacher:
            raise UsageError("--distill needs a --teacher")
        if self.batch is not None and not isinstance(self.batch, int):
            raise UsageError(f"--batch is a whole number, not {self.batch}")
        if self.tune == "head" and (self.learning_rate or self.batch):
            raise UsageError("--tune head is solved in closed form, so it takes no --learning-rate or --batch")
        if self.scratch and self.tune == "head":
            raise UsageError("--tune head needs a pretrained backbone, so it cannot go with --scratch")

    def refuse(self, *names: str, task: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise UsageError(f"training {task} takes no --{name}")
