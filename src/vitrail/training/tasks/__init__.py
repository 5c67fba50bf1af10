"""What can be learnt. Each module has `create(job)`, which returns a `Learner`."""
