//! Reading numbers with a decimal point or a decimal comma.

use std::borrow::Cow;

/// The character between a number's whole part and its fraction. The other may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    pub(in crate::io) fn mark(self) -> u8 {
        if self == Self::Point { b'.' } else { b',' }
    }

    /// Reads a finite number, also as Fortran, spreadsheets and word processors write it.
    pub(in crate::io) fn parse(self, field: &str) -> Option<f64> {
        let plain = (self == Self::Point).then(|| fast_float2::parse(field).ok()).flatten();
        plain.or_else(|| fast_float2::parse(&*self.normalize(field)?).ok()).filter(|n: &f64| n.is_finite())
    }

    fn normalize(self, field: &str) -> Option<Cow<'_, str>> {
        let (mark, grouper) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let field = field.trim_matches('\'').replace(['−', '–'], "-").replace(['D', 'd'], "e");
        let (whole, fraction) = field.split_at(field.find([mark, 'e', 'E']).unwrap_or(field.len()));
        let mut groups = whole.split([grouper, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
        let mut plain = groups.next()?.to_owned();
        let lead = plain.trim_start_matches(['-', '+']);
        let may_group = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
        for group in groups {
            (may_group && group.len() == 3).then(|| plain.push_str(group))?;
        }
        (!fraction.contains(grouper) && fraction != ",")
            .then(|| (plain + &fraction.replace(mark, ".")).into())
    }
}
