"""The errors that a user can mend. Each message is one line that names the cause."""


class VitrailError(ValueError):
    """An input cannot be used: a file, a data set or a checkpoint. The command line exits with 1."""


class UsageError(VitrailError):
    """The request itself is wrong, such as an option that the model does not take. The command line exits with 2."""


class UnreadableImage(VitrailError):
    """One image cannot be read. A run over many reports it and goes on."""
