"""The ways that data sets lie on disk.

`tree` lists the files, `selection` asks each layout's `propose` for the readings that it sees in them, `choose` picks
one, and only that one is loaded. A reading is one way to take the files as a data set, a part is train, val or test,
and a place says where in a file something stands, for messages. The layouts, each with the modules that it is built on:

- `folders` and `file_names`
- `label_tables`: `table`, `json_table`, `class_labels` and `box_table`
- `segmentation`: `mask_files` and `mask_tables` find the masks, and `mask_kinds` and `mask_classes` their meaning
- `coco`, `voc`, `yolo`, `labelme`, `cvat` and `label_studio`: `shapes`
"""
