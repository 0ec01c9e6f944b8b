//! `masscloud install`: the files that `cargo install` cannot put in place.

use super::report::Report;
use super::{Call, Console, completions};
use crate::base::error::{Error, Result};
use crate::base::{assets, files};
use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const DESKTOP_ENTRY: &str = include_str!("../../assets/masscloud.desktop");
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/masscloud"),
    (Shell::Fish, "fish/vendor_completions.d/masscloud.fish"),
    (Shell::Zsh, "zsh/site-functions/_masscloud"),
];

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder such as /usr/local/share; the entry then looks for masscloud on the PATH [default: ~/.local/share]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Take the files away again
    #[arg(long)]
    remove: bool,
}

/// A path as one word of a desktop entry's command, which is unescaped twice: as a value, and as a word.
fn quoted(program: &Path) -> String {
    let escaped = |letter: char| match letter {
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '\\' => r"\\\\".to_owned(),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        _ => letter.to_string(),
    };
    format!("\"{}\"", program.to_string_lossy().chars().map(escaped).collect::<String>())
}

fn man_page(command: &Command) -> (String, Vec<u8>) {
    let page =
        clap_mangen::Man::new(command.clone()).source(concat!("masscloud ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    page.render(&mut text).expect("memory can be written");
    let text = String::from_utf8_lossy(&text).replace(".SH EXTRA\nExamples:", ".SH EXAMPLES");
    (format!("man/man1/{}", page.get_filename()), text.into_bytes())
}

/// Each file's path within the folder, and its contents. A desktop's PATH seldom has Cargo's folder, so the
/// entry names any `program` in full.
fn contents(program: Option<&Path>) -> Vec<(String, Vec<u8>)> {
    let command = program.map_or("masscloud".to_owned(), quoted);
    let entry = DESKTOP_ENTRY.replace("Exec=masscloud", &format!("Exec={command}"));
    let fixed: [(&str, &[u8]); 3] = [
        ("applications/masscloud.desktop", entry.as_bytes()),
        ("icons/hicolor/scalable/apps/masscloud.svg", include_bytes!("../../assets/icon.svg")),
        ("icons/hicolor/256x256/apps/masscloud.png", assets::ICON),
    ];
    let mut call = Call::command().disable_help_subcommand(true);
    call.build();
    (fixed.into_iter().map(|(path, bytes)| (path.to_owned(), bytes.to_vec())))
        .chain(COMPLETIONS.map(|(shell, path)| (path.to_owned(), completions::script(shell).into_bytes())))
        .chain([&call].into_iter().chain(call.get_subcommands()).map(man_page))
        .collect()
}

fn usual_folder() -> Result<PathBuf> {
    let own = directories::BaseDirs::new().filter(|_| !cfg!(any(windows, target_os = "macos")));
    own.map(|folders| folders.data_dir().to_owned()).ok_or_else(|| {
        Error::input("this system has no usual folder for these files; name one with --into, or use masscloud completions")
    })
}

pub(super) fn run(
    Arguments { into, remove }: Arguments,
    program: Option<PathBuf>,
    console: &Console,
) -> Result<()> {
    let program = program.filter(|_| into.is_none());
    let (folder, mut done) = (into.map_or_else(usual_folder, Ok)?, Vec::new());
    for (name, bytes) in contents(program.as_deref()) {
        let path = folder.join(name);
        let failed = |cause: std::io::Error| Error::writing(&path, &cause);
        if !remove {
            fs::create_dir_all(files::folder_of(&path)).map_err(failed)?;
            files::write(&path, |out| out.write_all(&bytes))?;
        } else if let Err(cause) = fs::remove_file(&path) {
            if cause.kind() == ErrorKind::NotFound {
                continue;
            }
            return Err(failed(cause));
        }
        done.push(path.to_string_lossy().into_owned());
    }
    if !remove {
        let [man, zsh] = ["man", "zsh/site-functions"].map(|name| folder.join(name));
        console.note(&format!(
            "if man finds nothing, add {} to MANPATH; for zsh, add {} to fpath",
            man.display(),
            zsh.display()
        ));
    }
    Report::default().with(if remove { "removed" } else { "files" }, done).print(console)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_of_the_entry() {
        assert_eq!(quoted(Path::new(r#"/a b/$x"100%\m"#)), r#""/a b/\\$x\\"100%%\\\\m""#);
    }
}
