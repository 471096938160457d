//! Puts a program together, with the narrowest integers that are exact.

use indexmap::IndexMap;
use sprague_core::budget::{Budget, deeper};
use sprague_core::game::{Diagnostic, Formula, Game, Int, Program};
use sprague_proof::law::Form;

use super::comment::{first_comment, short_number};
use super::course::Course;
use super::guards::Guards;
use super::language::Language;
use super::laws::{Writer, formulas_of};
use super::moves::WON;
use super::plan::{Plan, Recipe, Sums};
use super::tables::Store;
use super::translate::{Translated, Translator};
use super::{Request, library};

/// A law's program takes numbers up to the last of these that its integers allow.
const LIMITS: [u64; 4] =
    [1_000_000_000_000_000_000, 2_000_000_000_000_000_000, 4_000_000_000_000_000_000, 9_000_000_000_000_000_000];
/// Python reads no longer decimal literal where its limit on digits is set lowest.
const LONGEST_DECIMAL: usize = 640;

pub struct Source {
    pub text: String,
    /// What the code could not be shown to do.
    pub caveats: Vec<String>,
}

struct Draft {
    items: IndexMap<String, String>,
    bits: usize,
    limit: Int,
    may_overflow: bool,
    /// Whether the program refuses numbers above the limit.
    is_bounded: bool,
    /// What may go wrong in the code of a law. That of a table has been tried out.
    doubt: Option<Diagnostic>,
}

struct Drafter<'a> {
    game: &'a Game,
    program: &'a Program,
    plan: &'a Plan,
    formulas: Vec<Formula>,
    language: Language,
    budget: &'a Budget,
}

pub fn source(game: &Game, plan: &Plan, request: &Request, budget: &Budget) -> Translated<Source> {
    let (language, program) =
        (request.language, game.outline().ok_or_else(|| Diagnostic::new("the game has no rules"))?);
    let drafter = Drafter { game, program, plan, formulas: formulas(program, &plan.recipe), language, budget };
    let is_table = matches!(plan.recipe, Recipe::Table(_));
    let asked = request.to.clone().unwrap_or_default();
    if language != Language::Python && asked > LIMITS[3].into() {
        return Err(Diagnostic::new("C++ and Rust programs read numbers up to 9e18").help("use --lang python").into());
    }
    let mut draft = drafter.narrowest(&if is_table { asked.clone() } else { asked.clone().max(LIMITS[0].into()) })?;
    if draft.doubt.is_some() && request.to.is_some() {
        draft = drafter.narrowest(&asked)?;
    }
    if let Some(doubt) = draft.doubt {
        return Err(doubt.into());
    }
    let least_limit = draft.limit.clone();
    let may_widen = language != Language::Python && !is_table && !draft.may_overflow;
    for limit in LIMITS.map(Int::from).iter().filter(|limit| may_widen && **limit > least_limit) {
        let is_sure = |wider: &Draft| !wider.may_overflow && wider.doubt.is_none();
        draft = Some(drafter.draft(draft.bits, limit)?).filter(is_sure).unwrap_or(draft);
    }
    let range = match &plan.recipe {
        _ if !draft.is_bounded => "of any size".to_owned(),
        Recipe::Table(Course { sure_lists: Some(_), to, .. }) => format!("up to {}, if it answers", short_number(to)),
        _ => format!("up to {}", short_number(&draft.limit)),
    };
    let caveats = caveats(&plan.recipe);
    let comment = first_comment(game, program, plan, &range, &Vec::from_iter(&caveats), request);
    Ok(Source { text: format!("{comment}\n{}", draft.code(language)), caveats })
}

fn caveats(recipe: &Recipe) -> Vec<String> {
    let (Recipe::Table(course) | Recipe::FirstPeriod(_, course)) = recipe else { return Vec::new() };
    let searches = "the program searches, and needs time and memory for each position that play reaches";
    let lists = course.sure_lists.iter().map(|(length, item)| {
        format!(
            "it answers every list of up to {length} items up to {item}; on a longer or larger one, it may run out \
             of memory or stop with an error"
        )
    });
    (course.store != Store::Table).then(|| searches.to_owned()).into_iter().chain(lists).collect()
}

/// A table's formula goes with the helpers of the rules.
fn formulas(program: &Program, recipe: &Recipe) -> Vec<Formula> {
    match recipe {
        Recipe::Law(law) => formulas_of(law),
        Recipe::FirstPeriod(law, _) if let Form::Periodic(periodic) = law.form() => {
            let place = Formula::new(periodic.first_occurrence(), &program.coordinates, &[]);
            vec![Formula { definitions: program.definitions.clone(), ..place }]
        }
        _ => Vec::new(),
    }
}

impl Drafter<'_> {
    fn narrowest(&self, limit: &Int) -> Translated<Draft> {
        let widest = self.language.most_bits(limit);
        let draft = self.draft(self.language.pick([63, widest, 63]), limit)?;
        if draft.may_overflow && draft.bits < widest { self.draft(widest, limit) } else { Ok(draft) }
    }

    fn draft(&self, bits: usize, limit: &Int) -> Translated<Draft> {
        let definitions = self.formulas.first().map_or(&self.program.definitions, |formula| &formula.definitions);
        let mut code = Translator::new(self.language, bits, definitions, self.budget);
        let (recipe, sums) = (&self.plan.recipe, self.plan.sums);
        let is_table = matches!(recipe, Recipe::Table(_));
        let is_bounded = code.settled(self.program, |code| {
            let (program, formulas) = (self.program, &self.formulas[..]);
            let mut writer = Writer { code, program, formulas, measure: sums.measure(), limit: limit.clone() };
            let (misere, nowhere) = (self.game.misere && sums == Sums::None, (Store::Nowhere, Vec::new()));
            let storage = match recipe {
                Recipe::Law(law) => writer.law(law).map(|()| nowhere),
                Recipe::Table(course) | Recipe::FirstPeriod(_, course) => {
                    writer.table(course, misere, !is_table).inspect(|_| writer.code.guards = Guards::default())
                }
            }?;
            if !is_table {
                writer.define_status(WON, std::slice::from_ref(limit))?;
            }
            let tests_primes = writer.code.items.values().any(|text| text.contains("is_large_prime("));
            let is_bounded = self.language != Language::Python || is_table || tests_primes || *limit < LIMITS[0].into();
            writer.main(sums, storage, is_bounded).map(|()| is_bounded)
        })?;
        let (may_overflow, doubt) = (code.may_overflow, code.guards.doubt());
        Ok(Draft { items: code.items, bits, limit: limit.clone(), may_overflow, is_bounded, doubt })
    }
}

impl Draft {
    fn code(mut self, language: Language) -> String {
        let integer = match self.bits {
            63 => language.pick(["using Int = long long;", "", "type Int = i64;"]),
            _ => language.pick(["using Int = __int128_t;", "", "type Int = i128;"]),
        };
        let limit = language
            .fill(["const long long LIMIT = $0;", "LIMIT = $0", "const LIMIT: Int = $0;"], &[&self.limit.to_string()]);
        self.items.extend([("Int".to_owned(), integer.to_owned()), ("LIMIT".to_owned(), limit)]);
        let mut order =
            Order { items: &self.items, language, open: Vec::new(), done: IndexMap::new(), declared: Vec::new() };
        let first = ["Int", "List", "LIMIT"];
        let answering = ["grundy", "loses", "main"];
        answering.into_iter().for_each(|name| order.visit(name));
        let Order { mut done, declared, .. } = order;
        let head: Vec<String> =
            first.iter().filter_map(|name| done.shift_remove(*name)).filter(|text| !text.is_empty()).collect();
        let is_recursive = !declared.is_empty() || done.iter().any(|(name, text)| language.calls_itself(name, text));
        let prototypes =
            declared.iter().filter(|_| language == Language::Cpp).filter_map(|name| prototype(&done[name]));
        let heads = [head, prototypes.collect()].map(|lines| lines.join("\n"));
        let parts = heads.into_iter().chain(done.into_values()).chain(python_start(language, is_recursive));
        let gap = language.pick(["\n\n", "\n\n\n", "\n\n"]);
        let code = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(gap);
        let code = if language == Language::Python { with_short_decimals(&code) } else { code };
        let gap = if code.starts_with(['d', '#', '@']) { gap } else { "\n\n" };
        format!("{}{gap}{code}\n", library::imports(&code, language).join("\n"))
    }
}

/// Python's limit on digits holds for its own source too, but not in hexadecimal.
fn with_short_decimals(code: &str) -> String {
    let runs = code.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_utf8_lossy);
    let shortened =
        |run: &str| Some(format!("{:#x}", run.parse::<Int>().ok().filter(|_| run.len() > LONGEST_DECIMAL)?));
    runs.map(|run| shortened(&run).unwrap_or_else(|| run.into_owned())).collect()
}

fn prototype(function: &str) -> Option<String> {
    Some(format!("{};", function.lines().find_map(|line| line.strip_suffix(" {"))?))
}

fn python_start(language: Language, is_recursive: bool) -> Option<String> {
    let start = if is_recursive { "sys.setrecursionlimit(10**5)\n    main()" } else { "main()" };
    (language == Language::Python).then(|| format!("if __name__ == \"__main__\":\n    {start}"))
}

/// Lists each item after those that it uses.
struct Order<'a> {
    items: &'a IndexMap<String, String>,
    language: Language,
    open: Vec<String>,
    done: IndexMap<String, String>,
    /// Functions that are called before their definition.
    declared: Vec<String>,
}

impl Order<'_> {
    fn visit(&mut self, name: &str) {
        if let Some(at) = self.open.iter().position(|open| open == name) {
            let is_new = at + 1 < self.open.len() && !self.declared.iter().any(|declared| declared == name);
            return self.declared.extend(is_new.then(|| name.to_owned()));
        }
        let text = || self.items.get(name).cloned().or_else(|| library::text(name, self.language));
        let Some(text) = (!self.done.contains_key(name)).then(text).flatten() else { return };
        self.open.push(name.to_owned());
        for used in self.language.names_in(&text) {
            deeper(|| self.visit(used));
        }
        self.open.pop();
        self.done.insert(name.to_owned(), text);
    }
}
