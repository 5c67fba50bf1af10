"""Python runs this as it starts. Each part of the mock is put in when the module that it changes has been imported."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder

PARTS = {"torch": "mock_device", "vitrail.kernels.operation": "mock_kernels"}


class AfterImport:
    @staticmethod
    def find_spec(name, path, _target=None):
        if name not in PARTS:
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module
        spec.loader.exec_module = lambda module: (execute(module), import_module(PARTS[name]))
        return spec


sys.meta_path.insert(0, AfterImport)
