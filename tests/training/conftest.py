import pytest

from vitrail.training.classification.learner import ClassifierLearner


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setattr("vitrail.training.run.draw_curves", lambda *_: None)
    monkeypatch.setattr(ClassifierLearner, "illustrate", lambda *_: None)
