"""The search for the quick passes that take least time, counting the images that must take the later passes."""

import logging
import time
from itertools import chain, zip_longest
from typing import cast

from vitrail.optimize.passes import Pass, Ranking
from vitrail.optimize.shortcuts import Point, Space, describe
from vitrail.optimize.trials import Candidate, Trials

log = logging.getLogger(__name__)

_MAX_VIEWS = 10
_PATIENCE = 4  # the search ends after this many views in a row that gain under 2%
_MIN_GAIN = 1.02


def search(space: Space, trials: Trials, ranking: Ranking, deadline: float) -> list[Candidate]:
    """Try the openings of `space`, and then the neighbours of the best passes so far. Returns the best, in order."""
    points: dict[Pass, Point] = {}
    tried: set[Point] = set()
    best: tuple[Pass, ...] = ()
    least_seconds = float("inf")
    failures = 0

    def is_worth_trying(point: Point) -> bool:
        """Only with its own head can a view be cut short, or serve as a medium pass that few images take."""
        view = space.spec(point)
        can_be_cut = trials.learns and not view.backbone.approximation
        return point not in tried and (can_be_cut or trials.estimated_seconds(view) < least_seconds)

    while len(tried) < _MAX_VIEWS and failures < _PATIENCE and (not best or time.time() < deadline):
        in_turn = zip_longest(*(space.neighbours(points[quick]) for quick in best))
        neighbours = filter(None, chain.from_iterable(in_turn))
        point = next(filter(is_worth_trying, [*space.openings(trials.learns), *neighbours]), None)
        if point is None:
            break
        tried.add(point)
        for candidate in trials.candidates(space.spec(point)):
            points[candidate] = point
            ranking.add(candidate)
        points = {quick: points[quick] for quick in ranking.useful}
        best = ranking.best()
        seconds = ranking.seconds(best)
        failures = 0 if seconds * _MIN_GAIN < least_seconds else failures + 1
        least_seconds = min(seconds, least_seconds)
        log.info("Tried %s. The best so far: about %.0f images a second.", describe(space.spec(point)), 1 / seconds)
    return cast(list[Candidate], list(best))
