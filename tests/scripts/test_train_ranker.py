import json
from contextlib import closing

import pytest

from agent.sources.places.gazetteer import Gazetteer
from scripts.train_ranker.examples import examples_in


def marked(tmp_path, *turns):
    """For each turn, the places of the readings that were marked right, and whether any was marked wrong."""
    file = tmp_path / "conversations.jsonl"
    file.write_text(json.dumps({"lang": "en", "home": "Leeds", "turns": turns}), encoding="utf-8")
    with closing(Gazetteer()) as gazetteer:
        return [
            (
                {
                    own.questions[0].places
                    for own, ok in zip(one.candidates, one.are_right, strict=True)
                    if ok
                },
                not all(one.are_right),
            )
            for one in examples_in([file], gazetteer)
        ]


def forecast(text, place, day):
    return {"text": text, "kind": "forecast", "about": [{"place": place, "from": day, "to": day}]}


@pytest.mark.parametrize(("place", "right"), [("Lima", {("Lima",)}), ("Leeds", {()}), ("Oslo", set())])
def test_only_the_labelled_place_is_marked_right(tmp_path, place, right):
    turn = forecast("my brother is in Lima, will it be cold on Friday?", place, "2027-01-15")
    assert marked(tmp_path, turn) == [(right, True)]


def test_a_conversation_ends_at_a_turn_that_cannot_be_read_rightly(tmp_path):
    turns = (
        forecast("rain in Lima on Friday", "Lima", "2027-01-16"),
        forecast("and Oslo?", "Oslo", "2027-01-16"),
    )
    assert marked(tmp_path, *turns) == [(set(), True)]
