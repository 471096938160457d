//! The games of a survey, each with a number, so that millions need no list.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Halt, Int, IntExt, abridged};
use sprague_core::syntax::{Override, parse_integer, plain_text};
use sprague_games::catalog::{LoadOptions, check_overrides, load_game};
use sprague_games::code_text;

use super::patterns::{Codes, Subsets, pick};
use super::{Job, Request, Settings};

const MOST_GAMES: usize = 1 << 24;
const RULE_FILES: [&str; 2] = ["game", "pddl"];

/// A parameter, and its values in the rule language.
pub type Varied = (String, Vec<String>);

enum Member {
    Codes(Codes),
    Subsets(Subsets),
    Game(String),
    File(String),
}

pub struct Family {
    members: Vec<Member>,
    /// How many games all the members up to each one have, before parameters vary.
    ends: Vec<usize>,
    names: Vec<String>,
    /// For each of the names, its values; a fixed parameter has one.
    grid: Vec<Vec<String>>,
    grid_points: usize,
    pub settings: Settings,
}

fn too_many() -> Diagnostic {
    Diagnostic::new(format!("the family passes the limit of {MOST_GAMES} games")).help("survey it in parts")
}

/// Reads `k=3..40`, `k=1,5,9` or `S={1,2},{2,3}`.
pub fn parse_varied(text: &str) -> Result<Varied, Diagnostic> {
    let text = plain_text(text);
    let (name, list) = text.split_once('=').ok_or_else(|| Diagnostic::new("write it as in k=3..40 or k=1,5,9"))?;
    let (mut values, mut depth) = (Vec::new(), 0);
    let separates = |sign: char| {
        depth += i64::from("([{".contains(sign)) - i64::from(")]}".contains(sign));
        sign == ',' && depth == 0
    };
    for item in list.split(separates).map(str::trim) {
        match item.split_once("..").filter(|_| !item.contains(['{', '[', '"'])) {
            Some((from, to)) => {
                let (from, to) = (parse_integer(from.trim())?, parse_integer(to.trim())?);
                let len = (&to - &from + Int::ONE).max(Int::ZERO).to_usize().unwrap_or(usize::MAX);
                if len.saturating_add(values.len()).saturating_mul(1 + to.bits().max(from.bits()) / 64) > MOST_GAMES {
                    return Err(too_many());
                }
                values.extend((0..len).map(|step| (&from + step).to_string()));
            }
            None if item.is_empty() => return Err(Diagnostic::new(format!("a value of `{name}` is missing"))),
            None if item.len() == 3 && item.starts_with('0') => {
                return Err(Diagnostic::new(format!("`{}` could be one number or several", abridged(list))));
            }
            None => values.push(item.to_owned()),
        }
    }
    Ok((name.trim().to_owned(), values))
}

impl Member {
    fn len(&self) -> usize {
        match self {
            Member::Codes(codes) => codes.len(),
            Member::Subsets(sets) => sets.len(),
            Member::Game(_) | Member::File(_) => 1,
        }
    }

    fn name(&self, index: usize) -> String {
        match self {
            Member::Codes(codes) => codes.name(index),
            Member::Subsets(sets) => sets.name(index),
            Member::Game(name) | Member::File(name) => name.clone(),
        }
    }
}

impl Family {
    pub fn new(request: &Request, budget: &Budget) -> Result<Self, Halt> {
        let mut members = Vec::new();
        for text in &request.members {
            members.extend(members_of(text, request.size, budget)?);
        }
        let mut seen = FxHashSet::default();
        members.retain(|member| seen.insert((member.name(0), member.len())));
        let (names, grid) = grid_of(&request.params, &request.varied)?;
        let grid_points = grid.iter().fold(1, |points: usize, values| points.saturating_mul(values.len()));
        let running_total = |sum: &mut usize, member: &Member| {
            *sum = sum.saturating_add(member.len());
            Some(*sum)
        };
        let ends = members.iter().scan(0, running_total).collect();
        let family = Family { members, ends, names, grid, grid_points, settings: request.settings.clone() };
        match family.len() {
            0 => Err(Diagnostic::new("the family has no game").into()),
            len if len > MOST_GAMES => Err(too_many().into()),
            _ if request.size.is_some() && !family.has_subsets() => {
                Err(Diagnostic::new("only `subsets:` has a size").into())
            }
            _ => family.refuse_slips(budget).map(|()| family),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |games| games.saturating_mul(self.grid_points))
    }

    pub fn has_subsets(&self) -> bool {
        self.members.iter().any(|member| matches!(member, Member::Subsets(_)))
    }

    pub fn job(&self, index: usize) -> Job {
        let (game, point) = (index / self.grid_points, index % self.grid_points);
        let at = self.ends.partition_point(|&end| end <= game);
        let member = &self.members[at];
        let params = self.names.iter().cloned().zip(pick(&self.grid, point).into_iter().cloned()).collect();
        let name = member.name(game + member.len() - self.ends[at]);
        Job::new(name, matches!(member, Member::File(_)), params, self.settings.clone())
    }

    /// A mistyped name would fail every game, and a game in two patterns would be counted twice.
    /// A faulty file fails only itself.
    fn refuse_slips(&self, budget: &Budget) -> Result<(), Halt> {
        let options = LoadOptions { params: Vec::new(), misere: self.settings.question.misere };
        let named = LoadOptions { params: self.job(0).params.into_iter().collect(), ..options.clone() };
        for member in &self.members {
            match (member, self.members.len()) {
                (Member::File(_), 2..) => {}
                (Member::File(path), _) => {
                    load_game(path, &options, budget).map_or(Ok(()), |game| check_overrides(&[game], &named))?
                }
                _ => check_overrides(&[load_game(&member.name(0), &options, budget)?], &named)?,
            }
        }
        let mut seen = FxHashSet::default();
        for member in self.members.iter().filter(|_| self.members.len() > 1) {
            for name in (0..member.len()).map(|index| member.name(index)) {
                budget.check()?;
                if let Some(twice) = seen.replace(name) {
                    return Err(Diagnostic::new(format!("the family has `{}` twice", abridged(&twice))).into());
                }
            }
        }
        Ok(())
    }
}

fn grid_of(fixed: &[Override], varied: &[Varied]) -> Result<(Vec<String>, Vec<Vec<String>>), Diagnostic> {
    let fixed: BTreeMap<_, _> = fixed.iter().cloned().collect();
    let (mut names, mut grid): (Vec<_>, Vec<_>) = fixed.into_iter().map(|(name, value)| (name, vec![value])).unzip();
    for (name, values) in varied {
        if names.contains(name) {
            return Err(Diagnostic::new(format!("the parameter `{name}` is given twice")));
        }
        let mut seen = FxHashSet::default();
        names.push(name.clone());
        grid.push(values.iter().filter(|value| seen.insert(*value)).cloned().collect());
    }
    Ok((names, grid))
}

fn members_of(text: &str, size: Option<usize>, budget: &Budget) -> Result<Vec<Member>, Halt> {
    let (plain, path) = (plain_text(text), Path::new(text));
    if let Some((_, bounds)) = plain.split_once(':').filter(|(kind, _)| kind.trim().eq_ignore_ascii_case("subsets")) {
        return Ok(vec![Member::Subsets(Subsets::parse(bounds, size)?)]);
    }
    if path.is_dir() {
        return Ok(rule_files(path, budget)?.iter().map(|path| file(path)).collect());
    }
    if path.is_file() {
        return Ok(vec![file(path)]);
    }
    let pattern = code_text(text);
    let Some(codes) = Codes::parse(&pattern)? else { return Ok(vec![Member::Game(text.trim().to_owned())]) };
    refuse_repeating_digits(&pattern)?;
    Ok(vec![Member::Codes(codes)])
}

/// Outside a survey, the last digits repeat if they stand in square brackets. Nobody writes a choice of one digit, or
/// names a digit twice in one.
fn refuse_repeating_digits(pattern: &str) -> Result<(), Diagnostic> {
    let Some((start, digits)) = pattern.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) else { return Ok(()) };
    let mut seen = FxHashSet::default();
    if digits.contains('-') || digits.len() > 1 && digits.chars().all(|digit| seen.insert(digit)) {
        return Ok(());
    }
    let (start, digits) = (abridged(start), abridged(digits));
    let message = format!("`{start}[{digits}]` is ambiguous: its brackets could hold a choice, or digits that repeat");
    Err(Diagnostic::new(message)
        .help(format!("write {start}({digits}) for digits that repeat; a choice names several digits, each once")))
}

/// `./a//b`, `a/b` and its full path are one game when a survey resumes.
fn file(path: &Path) -> Member {
    let path = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    Member::File(tidy.to_string_lossy().into_owned())
}

fn rule_files(folder: &Path, budget: &Budget) -> Result<Vec<PathBuf>, Halt> {
    let is_hidden = |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes()[0] == b'.';
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        budget.check()?;
        let unreadable = |error| Diagnostic::new(format!("cannot read `{}`: {error}", folder.display()));
        let path = entry.map_err(unreadable)?.into_path();
        let extension = path.extension().unwrap_or_default();
        if path.is_file() && RULE_FILES.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            files.push(path);
        }
    }
    if files.is_empty() {
        let fault = Diagnostic::new(format!("`{}` holds no .game or .pddl file", folder.display()));
        return Err(fault.help("name other files one by one, as in rules/*.txt").into());
    }
    Ok(files)
}
