import itertools
import pickle

import pytest

from sprague import Game, InputError, Move, UndecidedError


def take_3_or_5(n):
    return [n - 3, n - 5]


def wythoff(a, b):
    for k in range(1, max(a, b) + 1):
        yield from [(a - k, b), (a, b - k), (a - k, b - k)]


def kayles(n):
    return [(i, n - k - i) for k in (1, 2) for i in range(n - k + 1)]


def test_functions_agree_with_the_written_rules():
    assert Game.from_function(kayles).table(60).tolist() == Game("kayles").table(60).tolist()
    assert Game.from_function(wythoff).table(12).tolist() == Game("wythoff").table(12).tolist()
    packed = Game.from_function(lambda pair: wythoff(*pair), arity=2)
    assert packed.table(6).tolist() == Game("wythoff").table(6).tolist()
    assert Game.from_function(kayles, misere=True).table(14).tolist() == Game("kayles", misere=True).table(14).tolist()
    assert Game.from_function(range).solve(3, 5).winning_moves == [Move(1, [3])]


def test_nothing_beyond_a_computation_is_more_than_conjectured():
    game = Game.from_function(take_3_or_5)
    assert game.solve(10).evidence == "computed"
    with pytest.raises(UndecidedError, match="guess=True") as withheld:
        game.solve(10**18 + 3)
    solution = game.solve(10**18 + 3, guess=True)
    assert withheld.value.conjecture == solution
    assert (solution.outcome, solution.evidence) == ("win", "conjectured")
    assert solution.winning_moves == [Move(0, [10**18])]
    law = game.analyze().grundy_law
    assert (law.period, law.evidence) == (8, "conjectured")
    assert law.checked_to >= 255
    assert game.prove(losing="n % 8 < 3", effort=1).verdict == "conjectured"
    assert game.prove(losing="n % 8 < 2").counterexample == 2
    with pytest.raises(UndecidedError) as withheld:
        game.table(10**18 + 3, start=10**18)
    assert (withheld.value.conjecture.tolist(), withheld.value.conjecture.evidence) == ([0, 0, 0, 1], "conjectured")
    count = game.count(1, 8 * 10**17, guess=True)
    assert (count.losing, count.evidence) == (3 * 10**17, "conjectured")
    with pytest.raises(UndecidedError) as undecided:
        game.solve(10**18, strict=True, effort=0.2)
    assert undecided.value.conjecture is None


def test_a_function_of_one_argument_gets_the_kind_of_position_that_is_asked():
    def drop_or_halve(items):
        return [items[:i] + items[i + 1 :] for i in range(len(items))]

    game = Game.from_function(drop_or_halve)
    assert game.solve((7,)).winning_moves == [Move(0, [()])]
    assert game.solve([7, 8, 9]).winning_moves[0] == Move(0, [[7, 8]])
    assert game.solve("ab").outcome == "lose"


def test_formulas_use_the_names_of_the_arguments():
    game = Game.from_function(lambda left, right: [(left - 1, right), (left, right - 1)])
    assert game.prove(losing="left % 2 == 0").counterexample == (0, 1)
    assert Game.from_function(lambda xor: [xor - 1]).prove(losing="n == 0").counterexample == 2


def test_cycles_give_draws():
    assert Game.from_function(lambda n: [(n + 1) % 5]).solve(2).outcome == "draw"


def test_an_exception_of_the_function_comes_back_if_the_answer_depends_on_it():
    def faulty(n):
        return [n - 2 + 0 // (n - 5)]

    game = Game.from_function(faulty)
    assert game.solve(8).outcome == "lose"
    with pytest.raises(ZeroDivisionError) as raised:
        game.solve(9)
    assert raised.traceback[-1].name == "faulty"


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        (lambda n: None, TypeError, "list of moves"),
        (lambda n: n - 1, TypeError, "list of moves"),
        (lambda n: [n / 2], TypeError, "float"),
        (lambda n: ["a"], InputError, "one number"),
        (lambda n: itertools.repeat(-1), UndecidedError, "time limit"),
        (lambda n: [n + 1], UndecidedError, "time limit"),
    ],
)
def test_a_function_that_gives_no_moves_of_the_game_is_refused(moves, error, words):
    with pytest.raises(error, match=words):
        Game.from_function(moves).solve(3, time_limit=0.3)


def test_a_function_may_ask_another_game():
    nim = Game("nim")
    game = Game.from_function(lambda n: [n - nim.solve(1, 2).grundy])
    assert game.table(6).tolist() == [0, 0, 0, 1, 1, 1, 0]


def test_a_game_pickles_if_its_function_does():
    game = pickle.loads(pickle.dumps(Game.from_function(wythoff, misere=True)))
    assert (game.solve(2, 2).outcome, game.misere) == ("lose", True)
