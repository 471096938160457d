import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from sprague import BestMove, Game, InputError, LegalMove, LegalMoves, UndecidedError


@pytest.mark.parametrize(
    ("game", "start"),
    [
        (Game("kayles"), [5, 2]),
        (Game("nim", misere=True), [1, 2, 4]),
        (Game("wythoff"), [(4, 10)]),
        (Game("chomp"), ["3x4"]),
        (Game("start n -> (n, n - 1); (n, m) -> (n - k, 2 * k) for k in 1..m"), [12]),
        (Game.from_function(lambda n: [n - 1, n - 4]), [13]),
    ],
)
def test_the_solver_keeps_its_win_against_any_play(game, start):
    rng = random.Random(1)
    for _ in range(5):
        match = game.play(*start)
        assert match.reply().outcome == "win"
        while match.ending is None:
            assert match.why().solution.outcome == "lose"
            match.make(rng.choice([it for at in range(len(match.components)) for it in match.moves(at).moves]))
            if match.ending is not None:
                assert match.ending == "win"
                break
            assert match.remark(match.best_move()) is None
            assert match.reply().outcome == "win"
        else:
            assert match.ending == "lose"


def test_a_slip_is_remarked_on_explained_and_taken_back():
    match = Game("sub:1,3,4").play(8)
    assert match.moves() == LegalMoves([LegalMove(f"8 -> {left}", [left]) for left in (7, 5, 4)], complete=True)
    assert match.best_move() == BestMove("8 -> 7", "win", "computed")
    assert "threw the win away" in match.remark("take 3")
    match.make("take 3")
    assert match.why().components == Game("sub:1,3,4").why(5).components
    assert (match.undo(), match.undo(), match.components) == (True, False, [8])


def test_huge_heaps_stay_exact_and_boards_are_drawn():
    match = Game("nim").play(10**30, 10**30 + 1)
    assert not match.moves(1).complete
    match.reply()
    assert match.components == [10**30] * 2
    assert "r2  o  o  o" in str(Game("chomp").play("2x3"))


def test_faults_leave_the_match_as_it_was():
    match = Game("nim").play(3)
    for fault, words in [
        (lambda: match.make("3 -> 5"), "no move leads"),
        (lambda: match.remark("3 -> 5"), "no move leads"),
        (lambda: match.moves(1), "no component"),
        (lambda: match.moves(-1), "at least 0"),
    ]:
        with pytest.raises(InputError, match=words):
            fault()
    with pytest.raises(TypeError, match="a move is a str"):
        match.make(2)
    assert match.components == [3]


def test_a_match_that_is_over_takes_no_move():
    match = Game("n -> n - 1; n -> win if n == 2").play(2)
    assert match.ending == "win"
    for ask in (match.reply, lambda: match.make("2 -> 1")):
        with pytest.raises(InputError, match="is over"):
            ask()


def test_a_conjecture_is_played_by_only_on_request():
    game = Game.from_function(lambda n: [n - 1, n - 4])
    for ask in (game.play(10**18 + 1).best_move, game.play(10**18 + 1).why):
        with pytest.raises(UndecidedError):
            ask()
    assert game.play(10**18 + 1, guess=True).best_move().evidence == "conjectured"


def test_ctrl_c_ends_a_call_of_a_match_from_another_thread():
    def moves(n):
        if n == 5:
            raise KeyboardInterrupt
        return [n - 1]

    with ThreadPoolExecutor() as pool:
        match = pool.submit(Game.from_function(moves).play, 9).result()
    with pytest.raises(KeyboardInterrupt):
        match.best_move()
    assert match.components == [9]
