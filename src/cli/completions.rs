//! `masscloud completions`.

use super::{Call, Console};
use crate::base::error::Result;
use crate::bench::BENCHMARKS;
use crate::scenes;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;

/// The parser takes any name, to answer a wrong one with a guess. So the names are added only here.
fn command(shell: Shell) -> Command {
    let offer_scenes = |argument: Arg| argument.value_parser(scenes::names());
    // Only bash still offers files where there are names.
    let offer_sources = |argument: Arg| {
        if shell == Shell::Bash && argument.get_id() == "source" { offer_scenes(argument) } else { argument }
    };
    let call = Call::command();
    // zsh would take a command's name for the window's source.
    let arguments = call.get_arguments().filter(|argument| shell != Shell::Zsh || !argument.is_positional());
    Command::new("masscloud")
        .version(env!("CARGO_PKG_VERSION"))
        .args(arguments.cloned().map(offer_sources))
        .subcommands(call.get_subcommands().map(|command| command.clone().mut_args(offer_sources)))
        .mut_subcommand("scenes", |command| command.mut_arg("name", offer_scenes))
        .mut_subcommand("bench", |command| {
            command.mut_arg("name", |name| name.value_parser(BENCHMARKS.map(|benchmark| benchmark.name)))
        })
}

pub(super) fn script(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(shell), "masscloud", &mut script);
    let (script, names) = (String::from_utf8_lossy(&script), scenes::names().join(" "));
    let sources = format!("compadd {names}; _files");
    let in_zsh = |line: &str| match line {
        _ if line.contains(":source -- ") => line.replace(":_files'", &format!(":{{{sources}}}'")),
        _ => line.replace(":: :_masscloud_commands", &format!(":: :{{_masscloud_commands; {sources}}}")),
    };
    match shell {
        Shell::Zsh => script.lines().map(|line| in_zsh(line) + "\n").collect(),
        Shell::Fish => format!("{script}complete -c masscloud -F -a '{names}' -d Scene\n"),
        _ => script.into_owned(),
    }
}

pub(super) fn run(shell: Shell, console: &Console) -> Result<()> {
    let script = script(shell);
    console.result(&serde_json::json!({ "shell": shell.to_string(), "script": script }), &script)
}
