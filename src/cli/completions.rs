//! `masscloud completions`.

use super::{Call, Console};
use crate::bench::BENCHMARKS;
use crate::error::Result;
use crate::scenes;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;

/// The parser takes any name, to answer a wrong one with a guess. So the names are added only here.
pub(super) fn script(shell: Shell) -> String {
    let offer_scenes = |argument: Arg| argument.value_parser(scenes::names());
    // Only bash still offers files where there are names.
    let offer_sources = |argument: Arg| {
        if shell == Shell::Bash && argument.get_id() == "source" { offer_scenes(argument) } else { argument }
    };
    let mut command = Call::command()
        .mut_args(offer_sources)
        .mut_subcommands(|command| command.mut_args(offer_sources))
        .mut_subcommand("scenes", |command| command.mut_arg("name", offer_scenes))
        .mut_subcommand("bench", |command| {
            command.mut_arg("name", |name| name.value_parser(BENCHMARKS.map(|benchmark| benchmark.name)))
        });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "masscloud", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

pub(super) fn run(shell: Shell, console: &Console) -> Result<()> {
    let script = script(shell);
    console.result(&serde_json::json!({ "shell": shell.to_string(), "script": script }), &script)
}
