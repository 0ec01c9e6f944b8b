//! The desktop entry, the man pages and the completions.

use crate::common::folder::Folder;

#[test]
fn install_writes_its_files_and_removes_just_those() {
    let folder = Folder::with(&[]);
    let files = folder.json("install --into share")["files"].clone();
    let text = |name: &str| String::from_utf8(folder.read(&format!("share/{name}"))).unwrap();
    assert!(text("applications/masscloud.desktop").contains("\nExec=masscloud %f\n"));
    assert!(text("man/man1/masscloud.1").contains("masscloud\\-render(1)"));
    assert!(text("man/man1/masscloud-render.1").contains("motion\\-blur"));
    assert_eq!(folder.pixels("share/icons/hicolor/256x256/apps/masscloud.png").len(), 256 * 256 * 4);

    std::fs::write(folder.path("share/applications/other.desktop"), "").unwrap();
    assert_eq!(folder.json("install --into share --remove")["removed"], files);
    assert_eq!(folder.path("share/applications").read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_scenes_and_flags_and_the_entry_names_the_program() {
    let folder = Folder::with(&[]);
    folder.json("install");
    let entry = String::from_utf8(folder.read(".local/share/applications/masscloud.desktop")).unwrap();
    assert!(entry.contains("\nExec=\"/") && entry.contains("/masscloud\" %f\n"), "{entry}");
    for (typed, expected) in [
        ("ren", "render"),
        ("andr", "andromeda"),
        ("run pend", "pendulum"),
        ("render --mot", "--motion-blur"),
    ] {
        let script = format!(
            ". .local/share/bash-completion/completions/masscloud; COMP_WORDS=(masscloud {typed}); \
             COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _masscloud masscloud ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[@]}}"
        );
        let bash =
            std::process::Command::new("bash").args(["-c", &script]).current_dir(folder.path("")).output();
        assert_eq!(String::from_utf8(bash.unwrap().stdout).unwrap().trim(), expected);
    }
}
