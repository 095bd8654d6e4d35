from dataclasses import fields

import pytest

from diagrade.errors import UserError
from diagrade.methods.mcts.settings import MctsSettings


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("parser", "vison", "Did you mean 'vision'"),
        ("simulations", 0, "1 or more"),
        ("exploration", -1.0, "0 or more"),
        ("reward_progress", float("nan"), "0 or more"),
    ],
)
def test_a_bad_value_names_its_option_and_the_fix(name, value, fix):
    with pytest.raises(UserError, match=f"--rd_mcts.{name} .*{fix}"):
        MctsSettings(**{name: value})


def test_every_setting_has_a_line_of_help():
    assert [
        f.name for f in fields(MctsSettings) if f" {f.name}: " not in MctsSettings.__doc__
    ] == []
