//! Text files as they are really saved: UTF-8 or UTF-16, with or without a byte-order mark, or else
//! Latin-1, and with any line ending.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Bytes,
    Utf16 { big_endian: bool },
}

impl Encoding {
    /// How much of a file is enough to tell.
    pub(crate) const TELLING_BYTES: usize = 4096;

    /// Nothing for a file that is not text.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let start = &bytes[..bytes.len().min(Self::TELLING_BYTES)];
        let encoding = match start {
            [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => Self::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => Self::Utf16 { big_endian: true },
            _ => Self::Bytes,
        };
        let is_binary = |c: char| c < ' ' && !matches!(c, '\t'..='\r');
        (!encoding.decode(start.to_vec()).contains(is_binary)).then_some(encoding)
    }

    /// Every line ends in `\n` afterward.
    pub(crate) fn decode(self, bytes: Vec<u8>) -> String {
        let mut bytes = self.narrowed(bytes);
        // Most text has none of the bytes that need work, and one look rules them out.
        let is_clean = memchr::memchr3(b'\r', 0xef, 0x1a, &bytes).is_none();
        if !is_clean {
            mend_line_ends(&mut bytes);
        }
        let mut text = String::from_utf8(bytes).unwrap_or_else(|mixed| {
            let mut text = String::new();
            for run in mixed.as_bytes().utf8_chunks() {
                text.push_str(run.valid());
                text.extend(run.invalid().iter().copied().map(char::from));
            }
            text
        });
        if !is_clean && memchr::memchr2(0xef, 0x1a, text.as_bytes()).is_some() {
            text.retain(|c| !matches!(c, '\u{feff}' | '\u{1a}'));
        }
        text
    }

    /// As UTF-8, if it is UTF-16.
    pub(crate) fn narrowed(self, bytes: Vec<u8>) -> Vec<u8> {
        let Self::Utf16 { big_endian } = self else { return bytes };
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into_bytes()
    }
}

/// Turns `\r\n`, a doubly converted `\r\r\n` and a lone `\r` into `\n`.
fn mend_line_ends(bytes: &mut Vec<u8>) {
    let (mut read, mut written) = (0, 0);
    while let Some(run) = memchr::memchr(b'\r', &bytes[read..]) {
        bytes.copy_within(read..read + run, written);
        (read, written) = (read + run + 1, written + run);
        if !matches!(bytes[read..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            bytes[written] = b'\n';
            written += 1;
        }
    }
    bytes.drain(written..read);
}
