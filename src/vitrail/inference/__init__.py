"""Images to answers, for each task. Nothing here imports torch unless its engine does.

A task's module is named after `Spec.task` and has:

- `predict(runner, images, request)`, which yields a result or an `UnreadableImage` for each image, in order;
- `plan_evaluation(spec, dataset)`, which gives the data set in the model's terms and the request to predict with;
- `measure(answers, dataset, groups)`, which turns pairs of a sample and its result into figures with intervals.
"""
