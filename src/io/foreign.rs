//! Formats that are not read. Each is refused by name, with the way to convert it.

use crate::base::error::{Error, Result};

pub(super) const WORKBOOK: &str = "an Excel or OpenDocument workbook; save the sheet as CSV";
const NEMO: &str = "convert it with NEMO's snapprint, as in: snapprint in=FILE options=m,x,y,z,vx,vy,vz";

const MAGIC_NUMBERS: [(&[u8], &str); 8] = [
    (b"\xd0\xcf\x11\xe0", WORKBOOK),
    (b"ARROW1", "an Arrow or Feather file; save it as Parquet"),
    (b"MATLAB 5.0", "a MATLAB file; save its table as CSV with writematrix"),
    (b"\x80\x04\x95", "a Python pickle; save its arrays with numpy.savez"),
    (b"LASF", "a LAS scan; export it as PLY"),
    (b"BZh9", "packed with bzip2; unpack it"),
    (b"\xfd7zXZ", "packed with xz; unpack it"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it"),
];

pub(super) fn refusal(what: &str) -> Error {
    Error::input(format!("this is {what}"))
}

pub(super) fn check_bytes(bytes: &[u8]) -> Result<()> {
    if let [0x92, 0x09 | 0x0b, b'a'..=b'z' | b'(', 0, ..] = bytes {
        return Err(refusal(&format!("a binary NEMO snapshot; {NEMO}")));
    }
    let found = MAGIC_NUMBERS.iter().find(|(magic, _)| bytes.starts_with(magic));
    found.map_or(Ok(()), |(_, what)| Err(refusal(what)))
}

pub(super) fn check_text(text: &str) -> Result<()> {
    let text = text.trim_start();
    let opens = |bracket: char, next: &[char]| {
        text.strip_prefix(bracket).is_some_and(|rest| rest.trim_start().starts_with(next))
    };
    let has_line = |start: &str| text.lines().take(200).any(|line| line.trim_start().starts_with(start));
    let what = if opens('{', &['"', '}']) || opens('[', &['{', '[']) {
        "JSON; export the table as CSV, or in Python use pandas.read_json(…).to_csv(…)".to_owned()
    } else if has_line("set SnapShot") {
        format!("a NEMO snapshot as tsf prints it; {NEMO}")
    } else if text.starts_with("(Particle") {
        format!("a Starlab snapshot; make it a NEMO one with dtos, then {NEMO}")
    } else if has_line("Byte-by-byte Description") {
        "a journal's machine-readable table; get it from VizieR as a VOTable, FITS or tab-separated values"
            .to_owned()
    } else if text.lines().take(400).any(is_ipac_types) {
        "an IPAC table; download it as a VOTable, FITS or CSV, or convert it with astropy's Table.read(…, format=\"ipac\")".to_owned()
    } else if ["<?xml", "<!DOCTYPE", "<!doctype", "<html"].iter().any(|start| text.starts_with(start)) {
        "a web page or XML, and not a VOTable; download the table itself, as CSV".to_owned()
    } else {
        return Ok(());
    };
    Err(refusal(&what))
}

/// Whether a line is the second of an IPAC header, which gives each column's type between bars.
fn is_ipac_types(line: &str) -> bool {
    let is_type =
        |word: &str| ["double", "float", "real", "int", "long", "char", "date"].contains(&word.trim());
    line.starts_with('|') && line.trim_end().trim_matches('|').split('|').all(is_type)
}
