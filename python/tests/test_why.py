import pytest

from sprague import Choice, Game, UndecidedError


def test_why_gives_the_values_or_the_replies():
    why = Game("sub:1,3,4").why(7)
    assert (why.solution.outcome, why.components[0].grundy, why.components[0].complete) == ("lose", 0, True)
    assert {it.to[0]: it.grundy for it in why.components[0].options} == {6: 2, 4: 2, 3: 1}
    assert "mex{1, 2} = 0" in str(why)
    assert Choice([3], None, "win", (3, [1])) in Game("sub:1,2", misere=True).why(4).components[0].options


def test_losing_lists_the_p_positions():
    assert Game("wythoff").losing(5, start=1).positions == [(1, 2), (2, 1), (3, 5), (5, 3)]
    assert Game("sub:1,2").losing(10**18 + 3, start=10**18).positions == [10**18 + 2]
    assert Game("n -> n - 1; n -> illegal if n == 2").losing(4).positions == [0, 3]


def test_why_withholds_a_conjecture_as_solve_does():
    game = Game.from_function(lambda n: [n - 1, n - 4])
    with pytest.raises(UndecidedError, match="guess=True") as raised:
        game.why(10**18)
    assert raised.value.conjecture.outcome == "lose"
    assert game.why(10**18, guess=True).evidence == "conjectured"
