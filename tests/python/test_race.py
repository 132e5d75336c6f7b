"""How `./run peers` chooses a peer, checks it and pairs its times with kassay's."""

import math
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench" / "peers"))
from race import AnswersDiffer, Race, Run, run_race, table_row  # noqa: E402


def peer(name: str, seconds: float, difference: float = 0) -> Callable[[bool], Run]:
    return lambda check: Run(name, seconds, difference if check else None)


def test_the_fastest_peer_is_timed_between_runs_of_kassay() -> None:
    kassay = iter([1.0, 1.0, 3.0, 5.0]).__next__
    rounds = run_race("work", Race(kassay, [peer("slow", 30), peer("fast", 20, 1e-9)], 1e-8), 2)
    assert [(each.peer.peer, each.ratio) for each in rounds] == [("fast", 10), ("fast", 5)]
    assert "| fast | 20000 | 2000–4000 | **7.5** | 5–10 | 1e-09 |" in table_row("work", rounds)


@pytest.mark.parametrize("difference", [2e-8, math.inf, math.nan])
def test_a_different_answer_gets_no_time(difference: float) -> None:
    race = Race(lambda: 1.0, [peer("right", 2), peer("wrong", 9, difference)], 1e-8)
    with pytest.raises(AnswersDiffer, match="wrong"):
        run_race("work", race, 1)
