"""The ways that data sets lie on disk.

`tree` lists the files, `selection` asks each layout's `propose` for the readings that it sees in them, `choose` picks
one, and only that one is loaded. The other modules hold what several layouts share.
"""
