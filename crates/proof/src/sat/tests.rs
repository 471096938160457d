use fastrand::Rng;
use sprague_core::budget::Budget;

use super::*;

const VARIABLES: usize = 4;
const REACH: i64 = 3;

fn form(factors: &[i64]) -> Linear {
    let terms = factors[1..].iter().enumerate().map(|(var, &factor)| Linear::var(var).times(&factor.into()));
    terms.fold(Linear::constant(factors[0]), |sum, term| sum + term)
}

fn holds(clauses: &[Vec<Vec<i64>>], point: &[i64]) -> bool {
    let value = |factors: &Vec<i64>| factors[0] + factors[1..].iter().zip(point).map(|(a, b)| a * b).sum::<i64>();
    clauses.iter().all(|clause| clause.iter().any(|factors| value(factors) >= 0))
}

fn require(problem: &mut Problem, clause: &[Vec<i64>]) {
    let literals: Vec<Literal> = clause.iter().map(|factors| problem.at_least_zero(form(factors)).unwrap()).collect();
    problem.require(literals);
}

#[test]
fn it_agrees_with_trying_every_point_as_clauses_are_added() {
    let (rng, budget) = (&mut Rng::with_seed(1), Budget::unlimited());
    let side = 2 * REACH + 1;
    let point = |cell: i64| (0..VARIABLES as u32).map(|axis| cell / side.pow(axis) % side - REACH).collect();
    for _ in 0..300 {
        let mut points: Vec<Vec<i64>> = (0..side.pow(VARIABLES as u32)).map(point).collect();
        let (mut problem, mut clauses) = (Problem::default(), Vec::new());
        for (var, sign) in (1..=VARIABLES).flat_map(|var| [(var, 1), (var, -1)]) {
            let wall = (0..=VARIABLES).map(|at| if at == 0 { REACH } else { sign * i64::from(at == var) });
            require(&mut problem, &[wall.collect()]);
        }
        while !points.is_empty() {
            for _ in 0..rng.usize(1..12) {
                let factor = |rng: &mut Rng| if rng.u8(..3) == 0 { 0 } else { rng.i64(-5..=5) };
                let clause = (0..rng.usize(2..5)).map(|_| (0..=VARIABLES).map(|_| factor(rng)).collect());
                clauses.push(clause.collect::<Vec<Vec<i64>>>());
                require(&mut problem, &clauses[clauses.len() - 1]);
            }
            points.retain(|point| holds(&clauses, point));
            let model = problem.solve(&mut budget.meter()).unwrap();
            let value = |model: &Model, var| model.value(&Linear::var(var)).to_i64().unwrap();
            let found = model.map(|model| (0..VARIABLES).map(|var| value(&model, var)).collect());
            assert!(found.map_or(points.is_empty(), |found| points.contains(&found)), "{clauses:?}");
        }
    }
}

#[test]
fn no_number_is_both_odd_and_even() {
    let mut problem = Problem::default();
    for factors in [[0, 1, -2, 0], [0, -1, 2, 0], [-1, 1, 0, -2], [1, -1, 0, 2]] {
        require(&mut problem, &[factors.into()]);
    }
    assert!(problem.solve(&mut Budget::unlimited().meter()).unwrap().is_none());
}
