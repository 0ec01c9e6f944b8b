use super::*;
use crate::base::error::Remedy;
use std::cell::Cell;
use std::io::Write;

#[test]
fn a_file_that_could_be_read_but_not_drawn_is_refused_before_it_is_read() {
    // All but the header is a hole, which takes no room on the disk.
    let rows = (crate::base::memory::available() / 60).min(crate::base::bodies::Bodies::MOST);
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, 3), }}");
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&[&b"\x93NUMPY\x01\x00\x76\x00"[..], format!("{header:<117}\n").as_bytes()].concat())
        .unwrap();
    file.as_file().set_len(128 + 12 * rows).unwrap();

    let attempt = |purpose| {
        let was_read = std::rc::Rc::new(Cell::new(false));
        let listener = was_read.clone();
        let opening = SourceOptions { purpose, ..SourceOptions::default() };
        let error = crate::base::cancellation::unless(
            || true,
            || {
                crate::base::progress::watch(
                    move |_| listener.set(true),
                    || Source::open_with(Request::new(file.path(), &[]), opening),
                )
            },
        )
        .err()
        .unwrap();
        (was_read.get(), matches!(error.remedy(), Some(Remedy::Stride(_))))
    };
    assert_eq!(attempt(None), (true, false));
    // The largest machines can draw the most bodies that a file may have.
    if rows < crate::base::bodies::Bodies::MOST {
        assert_eq!(attempt(Some(Purpose::WINDOW)), (false, true));
    }
}
