//! `sprague completions`

use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::{Args, Command};
use clap_complete::Shell;
use sprague_games::catalog::CATALOG;

use super::Exit;

/// Print the script with which a shell completes commands, options and the names of games
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague completions bash > ~/.local/share/bash-completion/completions/sprague
  sprague completions zsh > ~/.zfunc/_sprague
  sprague completions fish > ~/.config/fish/completions/sprague.fish")]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments, program: Command, out: &mut dyn Write) -> Result<(), Exit> {
    let mut program = program.mut_subcommands(|command| {
        let names_a_game = if command.get_name() == "games" { "name" } else { "game" };
        // This copy of the commands parses nothing, so the list only suggests.
        command.mut_args(|argument| match argument.get_id() == names_a_game {
            true => argument.value_parser(PossibleValuesParser::new(CATALOG.iter().map(|entry| entry.name))),
            false => argument,
        })
    });
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "sprague", &mut script);
    Ok(out.write_all(&script)?)
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::commands::Cli;

    /// The words of a shell's command line, up to any redirection.
    fn words(line: &str) -> Vec<&str> {
        let quoted_or_not = line.split('\'').zip([false, true].into_iter().cycle());
        let words = quoted_or_not
            .flat_map(|(text, is_quoted)| if is_quoted { vec![text] } else { text.split_whitespace().collect() });
        words.take_while(|word| !["<", ">", "|", "#"].contains(word)).collect()
    }

    #[test]
    fn the_help_of_every_command_has_examples_that_parse() {
        for command in Cli::command().get_subcommands() {
            let (name, help) = (command.get_name(), command.clone().render_help().to_string().replace("\\\n", " "));
            let start = format!("sprague {name}");
            let examples: Vec<&str> = help.lines().map(str::trim).filter(|line| line.starts_with(&start)).collect();
            assert!(!examples.is_empty(), "`{name}` has no example");
            for example in examples {
                assert!(Cli::try_parse_from(words(example)).is_ok(), "{example}");
            }
        }
    }
}
