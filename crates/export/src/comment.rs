//! The first comment of a program: the rules, the evidence, and how to use it.

use sprague_core::game::{Effect, Game, Int, Program, Shape, abridged, joined};
use sprague_core::syntax::plain_text;
use sprague_proof::law::Evidence;

use super::Request;
use super::language::WIDTH;
use super::plan::{Plan, Recipe, Sums, why_no_sums};
use super::tables::Store;

/// Of the rules, and of each other paragraph.
const MOST_LINES: usize = 40;

pub fn short_number(number: &Int) -> String {
    let digits = number.to_string();
    let leading = digits.trim_end_matches('0');
    if leading.len() == 1 && digits.len() > 5 { format!("{leading}e{}", digits.len() - 1) } else { digits }
}

/// One line that cannot end a comment, join it to the next line, or be shown in another order than it is read.
fn harmless(line: &str) -> String {
    let spelled = |c: char| format!("<U+{:04X}>", u32::from(c));
    let safe = |c: char| match c {
        '\t' => " ".to_owned(),
        '\\' => spelled(c),
        c if c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric() => c.to_string(),
        c => spelled(c),
    };
    // `??/` is a backslash to older C++, and `*/` would end a block comment that the program is pasted into.
    let line = line.chars().map(safe).collect::<String>().replace("*/", "* /").replace("/*", "/ *");
    line.replace("??", "? ?").replace("??", "? ?")
}

fn paragraph(text: &str, indent: &str) -> Vec<String> {
    let continued = format!("{indent}  ");
    let options = textwrap::Options::new(WIDTH + 10).initial_indent(indent).subsequent_indent(&continued);
    let wrapped =
        |line: &str| textwrap::wrap(&harmless(line), &options).iter().map(|line| line.to_string()).collect::<Vec<_>>();
    let mut lines: Vec<String> = text.lines().flat_map(wrapped).take(MOST_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MOST_LINES) {
        *last = format!("{indent}...");
    }
    lines
}

pub fn first_comment(
    game: &Game,
    program: &Program,
    plan: &Plan,
    range: &str,
    caveats: &[&String],
    request: &Request,
) -> String {
    let language = request.language;
    // Python reads a file's encoding from a comment in its first two lines, so those hold nothing of the user's.
    let mut lines = vec!["Who wins an impartial game. Written by `sprague export`.".to_owned(), String::new()];
    let is_named = !game.name.contains('>') && program.source.name != "rules";
    lines
        .extend(paragraph(&if is_named { format!("Rules of {}:", abridged(&game.name)) } else { "Rules:".into() }, ""));
    lines.extend(paragraph(plain_text(&program.source.text).trim(), "  "));
    let settings = program.definitions.params.iter().map(|param| format!("{} = {}", param.name, param.value));
    lines.extend(paragraph(&settings.map(|setting| format!("Here {setting}.\n")).collect::<String>(), ""));
    lines.push(format!("The player who cannot move {}.", if game.misere { "wins (misere play)" } else { "loses" }));
    lines.push(String::new());
    lines.extend(evidence(plan).iter().flat_map(|text| paragraph(text, "")));
    lines.push(String::new());
    lines.extend(paragraph(&input(program, plan.sums), ""));
    if plan.sums == Sums::None && !request.outcomes {
        lines.push(format!("  It answers no sums: {}.", why_no_sums(game)));
    }
    let may_be_illegal = program.rules.iter().any(|rule| matches!(rule.effect, Effect::Illegal));
    lines.extend(paragraph(
        &format!("Exact for {}numbers {range}.", if may_be_illegal { "legal positions with " } else { "" }),
        "  ",
    ));
    let may_draw = matches!(&plan.recipe, Recipe::Table(course) if course.store == Store::Graph);
    let words = if may_draw { "win, lose or draw" } else { "win or lose" };
    lines.push(format!("Output: {words} for each line, for the player to move."));
    lines.extend(caveats.iter().flat_map(|caveat| paragraph(&format!("Note: {caveat}."), "")));
    lines.iter().map(|line| format!("{} {line}", language.comment_mark()).trim_end().to_owned() + "\n").collect()
}

fn evidence(plan: &Plan) -> Vec<String> {
    let mut texts = match &plan.recipe {
        Recipe::Table(_) => vec!["Evidence: computed. The program works every value out from the rules.".to_owned()],
        Recipe::Law(law) | Recipe::FirstPeriod(law, _) => {
            let warning =
                if law.evidence() == Evidence::Conjectured { ", so it may be wrong for large positions" } else { "" };
            let play = if plan.sums == Sums::MisereNim { " of normal play" } else { "" };
            let reasons = law.reasoning().join(" ");
            vec![format!("Law{play}: {}", law.text()), format!("Evidence: {}{warning}. {reasons}", law.evidence())]
        }
    };
    if plan.sums == Sums::MisereNim {
        texts.push(
            "Misere sums of a subtraction game play like misere Nim on the values of normal play (Ferguson): they lose \
             when the xor is 0 and some value is above 1, or the xor is 1 and none is."
                .to_owned(),
        );
    }
    texts
}

fn input(program: &Program, sums: Sums) -> String {
    let names = joined(&program.coordinates, " ");
    match (sums, program.shape) {
        (_, Shape::List) => format!("Input: one position per line, as the numbers of `{names}` with spaces between."),
        (Sums::None, _) => format!("Input: one position per line, as `{names}`."),
        _ => format!("Input: one sum per line, as any number of positions `{names}` with spaces between."),
    }
}
