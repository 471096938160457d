//! Puts a program together, with the narrowest integers that are exact.

use indexmap::IndexMap;
use sprague_core::budget::Budget;
use sprague_core::game::{Definitions, Diagnostic, Formula, Int, Program, joined};
use sprague_proof::law::Form;

use super::Request;
use super::comment::{first_comment, short_number};
use super::course::Course;
use super::language::Language;
use super::laws::{Writer, formulas_of};
use super::main_function::Judge;
use super::moves::WON;
use super::plan::{Plan, Recipe, Sums};
use super::problem::Problem;
use super::tables::{Storage, Store};
use super::translate::{Translated, Translator};

/// A law's program takes numbers up to the last of these that its integers allow.
const LIMITS: [u64; 4] =
    [1_000_000_000_000_000_000, 2_000_000_000_000_000_000, 4_000_000_000_000_000_000, 9_000_000_000_000_000_000];

pub struct Source {
    pub text: String,
    /// What the code could not be shown to do.
    pub caveats: Vec<String>,
}

pub struct Draft {
    pub items: IndexMap<String, String>,
    pub bits: usize,
    /// Of each coordinate of an input.
    pub limits: Vec<Int>,
    may_overflow: bool,
    /// Whether the program refuses numbers above the limit.
    pub is_bounded: bool,
    /// What may go wrong in the code of a law. That of a table has been tried out.
    doubt: Option<Diagnostic>,
}

struct Drafter<'a> {
    problem: &'a Problem,
    plan: &'a Plan,
    definitions: Definitions,
    formulas: Vec<Formula>,
    language: Language,
    budget: &'a Budget,
}

pub fn source(problem: &Problem, plan: &Plan, request: &Request, budget: &Budget) -> Translated<Source> {
    let (language, (definitions, formulas)) = (request.language, formulas(plan.subject.program(), &plan.recipe));
    let drafter = Drafter { problem, plan, definitions, formulas, language, budget };
    let (stated, axes) = (problem.most.as_deref(), problem.limits.shape.parts().len());
    let asked = stated.into_iter().flatten().max().cloned().unwrap_or_default();
    let given = problem.limits.varied.iter().map(|varied| varied.range.end());
    if language != Language::Python && given.chain([&asked]).any(|most| *most > LIMITS[3].into()) {
        return Err(Diagnostic::new("C++ and Rust programs read numbers up to 9e18").help("use --lang python").into());
    }
    let wide = vec![asked.max(LIMITS[0].into()); axes];
    let mut draft = drafter.narrowest(stated.filter(|_| !plan.recipe.is_law()).unwrap_or(&wide))?;
    if let Some(stated) = stated.filter(|_| draft.doubt.is_some() || language != Language::Python && draft.bits > 63) {
        let narrow = drafter.narrowest(stated)?;
        draft = if draft.doubt.is_some() || narrow.bits < draft.bits { narrow } else { draft };
    }
    if let Some(doubt) = draft.doubt {
        return Err(doubt.into());
    }
    let least_limit = draft.limit();
    let may_widen = language != Language::Python && plan.recipe.is_law() && !draft.may_overflow;
    for limit in LIMITS.map(Int::from).into_iter().filter(|limit| may_widen && *limit > least_limit) {
        let is_sure = |wider: &Draft| !wider.may_overflow && wider.doubt.is_none();
        draft = Some(drafter.draft(draft.bits, &vec![limit; axes])?).filter(is_sure).unwrap_or(draft);
    }
    let limits = || joined(draft.limits.iter().map(short_number), ", ");
    let limits = if draft.limits.iter().all(|it| *it == draft.limit()) {
        short_number(&draft.limit())
    } else {
        format!("({})", limits())
    };
    let range = match &plan.recipe {
        _ if !draft.is_bounded => "of any size".to_owned(),
        Recipe::Table(_) if plan.subject.game.shape().row().is_some() => format!("up to {limits}, if it answers"),
        _ => format!("up to {limits}"),
    };
    let caveats = caveats(problem, &plan.recipe);
    let comment = first_comment(problem, plan, &range, &caveats, request)?;
    Ok(Source { text: format!("{comment}\n{}", draft.code(language)), caveats })
}

fn caveats(problem: &Problem, recipe: &Recipe) -> Vec<String> {
    let Some(Course { store, sure_lists, .. }) = recipe.course() else { return Vec::new() };
    let searches = "the program searches, and needs time and memory for each position that play reaches";
    let lists = sure_lists.iter().filter(|_| !problem.limits.has_parameters()).map(|(length, item)| {
        let sure = match problem.limits.shape.has_text() {
            true => format!(
                "text of up to {length} of the letters {}",
                String::from_iter(problem.limits.letters.iter().take(26))
            ),
            false => format!("list of up to {length} items up to {item}"),
        };
        format!("it answers every {sure}; on a longer or larger one, it may run out of memory or stop with an error")
    });
    (*store != Store::Table).then(|| searches.to_owned()).into_iter().chain(lists).collect()
}

/// The formulas of the recipe, whose own helpers follow those of the rules.
fn formulas(program: &Program, recipe: &Recipe) -> (Definitions, Vec<Formula>) {
    let mut formulas = match recipe {
        Recipe::Law(law) => formulas_of(law),
        Recipe::Quotient(tables) => vec![tables.formula(program)],
        Recipe::FirstPeriod(law, _) if let Form::Periodic(periodic) = law.form() => {
            vec![Formula::new(periodic.first_occurrence(), &program.coordinates, &[])]
        }
        _ => Vec::new(),
    };
    let mut definitions = program.definitions.clone();
    if let Some(formula) = formulas.first_mut() {
        formula.body = formula.add_helpers_to(&mut definitions);
    }
    (definitions, formulas)
}

impl Drafter<'_> {
    fn narrowest(&self, limits: &[Int]) -> Translated<Draft> {
        let given = self.problem.limits.varied.iter().map(|varied| varied.range.end());
        let widest = self.language.most_bits(limits.iter().chain(given).max().unwrap_or(&Int::ZERO));
        let draft = self.draft(self.language.pick([63, widest, 63]), limits)?;
        if draft.may_overflow && draft.bits < widest { self.draft(widest, limits) } else { Ok(draft) }
    }

    fn draft(&self, bits: usize, limits: &[Int]) -> Translated<Draft> {
        let Drafter { problem, plan, language, .. } = *self;
        let (Plan { subject, recipe, sums, .. }, answer) = (plan, problem.format.answer);
        let mut code = Translator::new(language, bits, &self.definitions, &problem.limits, self.budget);
        let is_bounded = code.settled(subject.program(), |code| {
            let (program, formulas, most) = (subject.program(), &self.formulas[..], subject.range(code, limits)?);
            let mut writer = Writer { code, program, formulas, measure: sums.measure(), most };
            let before = writer.code.guards.clone();
            if answer.needs_moves() {
                writer.most = writer.winning_moves(plan, answer)?;
            }
            let guards = if recipe.is_law() { writer.code.guards.clone() } else { before };
            let storage = match recipe {
                Recipe::Law(law) => writer.law(law).map(|()| Storage::default()),
                Recipe::Hackenbush => writer.hackenbush().map(|()| Storage::default()),
                Recipe::Quotient(tables) => writer.quotient(tables).map(|()| Storage::default()),
                Recipe::Carried(carried) => writer.carried(carried).map(|()| Storage::default()),
                Recipe::Table(course) | Recipe::FirstPeriod(_, course) => {
                    let misere = subject.game.misere && *sums == Sums::None;
                    writer.table(course, misere, recipe.is_law()).inspect(|_| writer.code.guards = guards)
                }
            }?;
            match (recipe, writer.most.clone()) {
                (Recipe::Table(_), _) => {}
                (_, most) if answer.needs_moves() => writer.define_statuses(&most)?,
                (_, most) => writer.define_status(WON, &most)?,
            }
            let tests_primes = writer.code.items.values().any(|text| text.contains("is_large_prime("));
            let is_wide = recipe.is_law()
                && !tests_primes
                && !answer.needs_moves()
                && limits.iter().all(|limit| *limit >= LIMITS[0].into());
            let is_bounded = language != Language::Python || !is_wide;
            writer.main(&Judge { problem, plan, limits, is_bounded }, storage).map(|()| is_bounded)
        })?;
        let (may_overflow, doubt) = (code.may_overflow, code.guards.doubt());
        Ok(Draft { items: code.items, bits, limits: limits.to_vec(), may_overflow, is_bounded, doubt })
    }
}

impl Draft {
    pub fn limit(&self) -> Int {
        self.limits.iter().max().cloned().unwrap_or_default()
    }
}
