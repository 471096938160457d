//! The theorems of the catalogue, as formulas.

use sprague_core::budget::Budget;
use sprague_core::game::{Comparison, Game, Int};
use sprague_proof::law::Measure;
use sprague_proof::theorem::{rules, says, theorem_for};

use super::bounds::Bounds;
use super::laws::Writer;
use super::term::{Binding, Kind, Term, compared};
use super::translate::Translated;

/// In formulas, the coordinates are `a` and `b`, and `K` stands for the rules' parameter.
#[derive(Clone, Copy)]
enum Code {
    /// The Grundy value, or for a theorem about outcomes, the condition for a loss.
    Formula(&'static str),
    /// A function of the library with formulas as its arguments, and how many bits it needs.
    Call(&'static str, &'static [&'static str], usize),
}

const MOORE: &str = "all(sum(x >> bit & 1 for x in a) % (K + 1) == 0 for bit in 0..bit_length(max(a)) - 1)";
const MOORE_BY_PAIRS: &str =
    "len(a) < 2 or all(sum(x >> bit & 1 for x in a) % 3 == 0 for bit in 0..bit_length(max(a)) - 1)";
const EUCLID: &str = "def g(small, large) = \
    if small == 0 then 0 else if large / small <= g(large % small, small) then large / small - 1 else large / small; \
    g(min(a, b), max(a, b))";
const GAPS: &str = "[a[i] - (if i == 0 then K else a[i - 1] + 1) for i in 0..len(a) - 1]";

const THEOREMS: &[(&str, Code)] = &[
    (rules::LASKER, Code::Formula("if a % 4 == 3 then a + 1 else if a % 4 == 0 and a > 0 then a - 1 else a")),
    (rules::TURNING_TURTLES, Code::Formula("a")),
    (rules::MOCK_TURTLES, Code::Formula("2 * a + 1 - popcount(a) % 2")),
    (rules::RULER, Code::Formula("a & -a")),
    (rules::TURNING_CORNERS, Code::Call("nim_product", &["a", "b", "32"], 64)),
    (rules::FIBONACCI_NIM, Code::Call("all_terms_exceed", &["a", "b"], 0)),
    (rules::EUCLID, Code::Formula(EUCLID)),
    (rules::STAIRCASE_NIM, Code::Call("nim_sum", &["a", "1", "2"], 0)),
    (rules::SILVER_DOLLAR, Code::Call("nim_sum", &[GAPS, "(len(a) + 1) % 2", "2"], 0)),
    (rules::WELTER, Code::Call("welter", &["a"], 0)),
    (rules::MOORE_NIM, Code::Formula(MOORE)),
    (rules::MOORE_NIM_BY_PAIRS, Code::Formula(MOORE_BY_PAIRS)),
    (rules::LIST_NIM, Code::Call("nim_sum", &["a", "0", "1"], 0)),
];

#[derive(Clone)]
pub struct Statement {
    pub text: &'static str,
    pub measure: Measure,
    code: Code,
    parameter: Int,
}

impl Statement {
    pub fn about(game: &Game, budget: &Budget) -> Option<Statement> {
        let program = game.program().filter(|_| !game.misere)?;
        let theorem = theorem_for(program, budget)?;
        let (parameter, code) =
            THEOREMS.iter().find_map(|(rules, code)| Some((says(program, rules, budget)?, *code)))?;
        Some(Statement { text: theorem.statement(), measure: theorem.measure(), code, parameter })
    }

    /// The formulas that [`Statement::write`] needs parsed, over `a` and `b`.
    pub fn formulas(&self) -> Vec<String> {
        let texts = match &self.code {
            Code::Formula(text) => std::slice::from_ref(text),
            Code::Call(_, arguments, _) => arguments,
        };
        texts.iter().map(|text| text.replace('K', &self.parameter.to_string())).collect()
    }

    pub fn write(&self, writer: &mut Writer) -> Translated<()> {
        let Code::Call(function, _, bits) = self.code else { return writer.formula(self.measure) };
        // Each of these functions stays below twice the largest number, unless it names its bits.
        let most = (&writer.limit * 2u8).max((Int::ONE << bits) - Int::ONE);
        writer.code.needs(&Bounds::up_to(most.clone()));
        let (formulas, measure) = (writer.formulas, writer.measure);
        writer.answer(|code, _| {
            let arguments =
                formulas.iter().map(|formula| code.term(&formula.body)).collect::<Translated<Vec<Term>>>()?;
            let value =
                Term::new(code.language.call(function, &arguments), Binding::Atom, Kind::Number, Bounds::up_to(most));
            let value =
                if measure == self.measure { value } else { compared(&value, Comparison::Equal, &Term::small(0)) };
            Ok(vec![code.language.returning(&value)])
        })
    }
}
