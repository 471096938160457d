//! The formulas from which hints are chosen, the simplest first. They are made of the law's own terms, and each takes
//! linear time if those do.

use indexmap::IndexSet;
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Builtin, Clause, Collection, Expr, ExprKind, Formula, Operator, Program, joined};
use sprague_proof::lists::names_at;

use super::scope::{Scope, slots};

const MOST_TERMS: usize = 6;
const MOST_LETTERS: usize = 4;
const MOST_MEMBERS: usize = 8;

/// What the law speaks of.
#[derive(Default)]
struct Vocabulary {
    /// Over the coordinates.
    terms: Vec<Expr>,
    /// Over those and an index: what one item gives to an aggregate.
    shares: Vec<Expr>,
    moduli: Vec<String>,
}

fn parts(expr: &Expr) -> Vec<&Expr> {
    let mut all = vec![expr];
    for next in 0.. {
        let Some(&part) = all.get(next) else { break };
        all.extend(part.children());
    }
    all
}

impl Vocabulary {
    /// Only outside comprehensions does a part mean the same by itself.
    fn gather(&mut self, expr: &Expr, width: usize, row: usize) {
        use Builtin::*;
        let is_number = match &expr.kind {
            ExprKind::Builtin(builtin, _) => {
                matches!(builtin, Min | Max | Sum | Len | Count | Index | NimSum | BitOr | BitAnd | Mex | Gcd)
            }
            ExprKind::Index(pair) => !matches!(pair[1].kind, ExprKind::Range(..)),
            kind => matches!(kind, ExprKind::Binary(..)),
        };
        let is_own = !parts(expr).iter().any(|part| matches!(part.kind, ExprKind::Helper(..)));
        match &expr.kind {
            ExprKind::Comprehension(_, each) => {
                if let (Some(Clause::For(_, over)), true) = (each.clauses.first(), is_own) {
                    let (index, mut share) = (Expr::slot(width), expr.clone().at(&slots(width), width + 1));
                    let item = Expr::slot(row).item(index.clone());
                    let member = match &over.kind {
                        ExprKind::Range(..) => index,
                        ExprKind::Builtin(Enumerate, _) => Expr::collection(Collection::Tuple, [index, item]),
                        _ => item,
                    };
                    *share.children_mut()[0] = Expr::collection(Collection::List, [member]);
                    self.shares.push(Expr::call(Sum, [share]));
                }
                self.gather(each.clauses[0].expr(), width, row);
            }
            _ => expr.children().into_iter().for_each(|child| self.gather(child, width, row)),
        }
        self.terms.extend((is_number && is_own).then(|| expr.clone()));
    }

    fn of(law: &Formula, row: usize) -> Self {
        let mut words = Vocabulary::default();
        words.gather(&law.body, law.coordinates.len(), row);
        for part in parts(&law.body) {
            if let ExprKind::Binary(Operator::Remainder, pair) = &part.kind {
                words.moduli.extend(pair[1].as_int().map(|modulus| modulus.to_string()));
            }
        }
        words.terms.truncate(MOST_TERMS);
        words.shares.truncate(MOST_TERMS / 2);
        words.moduli.truncate(MOST_TERMS / 2);
        words
    }
}

impl Scope<'_> {
    /// The first member of a loop over places or items that has some property.
    fn searches(&self, collection: &Expr, guards: &[&Expr], words: &Vocabulary) -> Vec<String> {
        let (count, width) = (self.names.len() - 1, self.program.coordinates.len());
        let (xs, target, j, a) = (&self.names[self.row], &self.names[count], self.unused("j"), self.unused("a"));
        let (over, x) = match &collection.kind {
            ExprKind::Builtin(Builtin::Enumerate, _) => (format!("0..len({xs})-1"), format!("{xs}[{j}]")),
            _ if collection.is_slot(self.row) => (xs.clone(), j.clone()),
            _ => (self.written(collection, count, &[]), format!("{xs}[{j}]")),
        };
        let guards = joined(guards.iter().map(|guard| format!(" if {}", self.written(guard, count, &[&j]))), "");
        let terms: Vec<String> = words.terms.iter().map(|term| self.written(term, width, &[])).collect();
        let shares: Vec<String> = words.shares.iter().map(|share| self.written(share, width, &[&j])).collect();
        // Each property may use a number that is worked out first.
        let plain =
            ["> 0", "> 1", "== 1", "== 0", "% 2 == 1", "% 2 == 0"].map(|test| format!("{x} {test}")).into_iter();
        let plain = plain.chain(words.moduli.iter().map(|modulus| format!("{x} % {modulus} > 0")));
        let plain = plain.chain(shares.iter().map(|share| format!("{share} > 0")));
        let letters = self.program.letters().into_iter().take(MOST_LETTERS).filter(|_| self.program.shape.has_text());
        let plain = plain.chain(letters.map(|letter| format!("{x} == \"{letter}\"")));
        let mut properties: Vec<(String, String)> =
            ["1".to_owned()].into_iter().chain(plain).map(|it| (String::new(), it)).collect();
        let with = |number: &str, test: String| (format!(" let {a} = {number}"), test);
        for extreme in ["max", "min"] {
            properties.push(with(&format!("{extreme}({x} for {j} in {over}{guards})"), format!("{x} == {a}")));
        }
        for term in terms.iter().chain(self.numbers_beside()) {
            properties.extend(["==", "!=", ">", "<"].map(|sign| with(term, format!("{x} {sign} {a}"))));
        }
        for (term, share) in terms.iter().flat_map(|term| [&x].into_iter().chain(&shares).map(move |it| (term, it))) {
            properties.push(with(&format!("{term} xor {target}"), format!("{share} xor {a} < {share}")));
        }
        let found = properties.iter().flat_map(|(first, test)| {
            ["min", "max"].map(|end| format!("{end}({j}{first} for {j} in {over}{guards} if {test})"))
        });
        match collection.kind {
            ExprKind::Builtin(Builtin::Enumerate, _) => {
                found.map(|place| format!("({place}, {xs}[{place}])")).collect()
            }
            _ => found.collect(),
        }
    }

    /// New values for the items at these places, and the amounts that lead to them.
    fn amounts(&self, places: &[Expr], words: &Vocabulary) -> Vec<String> {
        let (count, width) = (self.names.len() - 1, self.program.coordinates.len());
        let (target, mut found) = (&self.names[count], Vec::new());
        for place in places {
            let item = self.written(&Expr::slot(self.row).item(place.clone()), count, &[]);
            let list =
                |builtin, more: &[Expr]| Expr::call(builtin, [&[Expr::slot(self.row), place.clone()], more].concat());
            let mut values: Vec<String> = ["0", "1", "2", target].map(str::to_owned).into();
            let mut of_others = Vec::new();
            for term in &words.terms {
                let on = |list: Expr| {
                    let mut coordinates = slots(width);
                    coordinates[self.row] = list;
                    self.written(&term.clone().at(&coordinates, count), count, &[])
                };
                let (whole, others) = (self.written(term, width, &[]), on(list(Builtin::Replace, &[0.into()])));
                let near = |number: &String| ["", " - 1", " + 1", " xor 1"].map(|change| format!("{number}{change}"));
                values.extend(near(&whole).into_iter().chain([format!("{item} xor ({whole} xor {target})")]));
                values.push(format!("{item} xor {whole} xor 1"));
                of_others.extend([others, on(list(Builtin::Remove, &[]))].iter().flat_map(near));
                values.extend(words.moduli.iter().map(|modulus| format!("({whole} - {target}) % {modulus}")));
                for share in &words.shares {
                    let own: Vec<Expr> = slots(width).into_iter().chain([place.clone()]).collect();
                    let share = self.written(&share.clone().at(&own, count), count, &[]);
                    values.push(format!("{share} - ({share} xor ({whole} xor {target}))"));
                }
            }
            found.extend(
                values
                    .into_iter()
                    .chain(of_others)
                    .flat_map(|value| [format!("{item} - ({value})"), value].into_iter().rev()),
            );
        }
        found
    }

    /// Where the law is an xor of places, those that a token may move to.
    fn moved_places(&self, places: &[Expr], words: &Vocabulary) -> Vec<String> {
        let (count, width) = (self.names.len() - 1, self.program.coordinates.len());
        let pairs = places.iter().flat_map(|place| words.terms.iter().map(move |term| (place, term)));
        let moved = |(place, term)| {
            format!(
                "{} xor ({} xor {})",
                self.written(place, count, &[]),
                self.written(term, width, &[]),
                self.names[count]
            )
        };
        pairs.map(moved).collect()
    }

    fn ends(&self, collection: &Expr) -> Vec<String> {
        let written = |tree: &Expr| self.written(tree, self.names.len() - 1, &[]);
        match &collection.kind {
            ExprKind::Range(first, last) => {
                let steps =
                    |end: &Expr, sign: &str| (0..4).map(|step| format!("{} {sign} {step}", written(end))).collect();
                [steps(first, "+"), last.as_ref().map_or(Vec::new(), |last| steps(last, "-"))].concat()
            }
            ExprKind::Collection(_, members) => members.iter().take(MOST_MEMBERS).map(written).collect(),
            _ => (0..MOST_MEMBERS).map(|at| format!("{}[{at}]", written(collection))).collect(),
        }
    }
}

fn is_index(slot: usize, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Index(pair) => parts(&pair[1]).into_iter().any(|part| part.is_slot(slot)),
        ExprKind::Builtin(Builtin::Replace | Builtin::Remove, arguments) => arguments[1].is_slot(slot),
        _ => false,
    }
}

/// Whether it takes no longer on a long list.
fn is_quick(condition: &Expr) -> bool {
    parts(condition).iter().all(|part| match &part.kind {
        ExprKind::Builtin(builtin, arguments) => {
            matches!(builtin, Builtin::Len | Builtin::Abs)
                || arguments.len() == 2 && matches!(builtin, Builtin::Min | Builtin::Max | Builtin::Gcd)
        }
        ExprKind::Compare(_, signs) => !signs.iter().any(|sign| sign.symbol().ends_with("in")),
        kind => !matches!(kind, ExprKind::Comprehension(..) | ExprKind::Helper(..)),
    })
}

/// For each loop of a rule, formulas for the member to take.
pub fn members(program: &Program, rule: usize, law: &Formula, budget: &Budget) -> Vec<Vec<Formula>> {
    let (row, clauses) = (program.shape.row().unwrap_or(0), &program.rules[rule].clauses);
    let (words, mut places) = (Vocabulary::of(law, row), Vec::new());
    let loops = clauses.iter().enumerate().filter(|(_, clause)| matches!(clause, Clause::For(..)));
    let for_loop = |((at, clause), names): ((usize, &Clause), Vec<String>)| {
        let (slot, collection, scope) = (names.len() - 1, clause.expr(), Scope { program, names, row });
        let picks_place = program.rules[rule].exprs().flat_map(parts).any(|part| is_index(slot, part));
        let mut texts = scope.ends(collection);
        if picks_place || collection.is_slot(row) {
            let guards =
                clauses[at + 1..].iter().map_while(|it| if let Clause::If(test) = it { Some(test) } else { None });
            let guards: Vec<&Expr> = guards.filter(|guard| is_quick(guard) && clause.names().len() == 1).collect();
            texts.extend(scope.searches(collection, &guards, &words));
            texts.extend(scope.moved_places(&places, &words));
            places.extend(picks_place.then(|| Expr::slot(slot)));
        } else {
            let ends = [0.into(), Expr::call(Builtin::Len, [Expr::slot(row)]) - 1];
            texts.extend(scope.amounts(if places.is_empty() { &ends } else { &places }, &words));
        }
        budget.record(Work::nanos(20_000).times(texts.len()));
        let tidy = texts.iter().filter_map(|text| Some(scope.read(text)?.map(|body| body).to_string()));
        tidy.collect::<IndexSet<String>>().iter().filter_map(|text| scope.read(text)).collect()
    };
    loops.zip(names_at(program, rule)).map(for_loop).collect()
}
