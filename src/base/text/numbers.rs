//! Numbers as people read them.

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun: `1 body`, `2,000 bodies`.
pub(crate) fn bodies(count: usize) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { "body" } else { "bodies" })
}

/// A size on disk: `850 kB`, `14 MB`.
pub(crate) fn file_size(bytes: u64) -> String {
    match rounded(bytes as f64, 2) {
        bytes @ ..1e6 => format!("{} kB", brief(bytes / 1e3, 2)),
        bytes @ ..1e9 => format!("{} MB", brief(bytes / 1e6, 2)),
        bytes => format!("{} GB", brief(bytes / 1e9, 2)),
    }
}

/// A simulation time, with so many decimals where it is of everyday size or could be a Julian date.
pub(crate) fn clock(time: f64, decimals: usize) -> String {
    if time == 0.0 || (0.1..1e5).contains(&time) || (2.3e6..2.6e6).contains(&time) {
        format!("{time:.decimals$}")
    } else {
        brief(time, decimals + 1)
    }
}

/// A number rounded to so many significant digits.
pub(crate) fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
pub(crate) fn round_below(limit: f64) -> f64 {
    let decade = 10f64.powf(limit.log10().floor());
    rounded(
        [5.0, 2.0].into_iter().map(|digit| digit * decade).find(|&round| round <= limit).unwrap_or(decade),
        1,
    )
}

/// Rounded to the decimal place of `grain`, so that it is short to write.
pub(crate) fn to_multiple(number: f64, grain: f64) -> f64 {
    let place = grain.log10().floor();
    let tidy = format!("{}e{place}", (number / 10f64.powf(place)).round()).parse().ok();
    tidy.filter(|tidy: &f64| tidy.is_finite()).unwrap_or(number)
}

/// A live value, with a sign of full width and a steady number of digits.
pub(crate) fn reading(number: f64, digits: usize) -> String {
    let written = match number.abs() {
        size if size == 0.0 || (0.01..1e4).contains(&size) => {
            format!(
                "{number:.*}",
                (digits + usize::from(size < 0.1 && size > 0.0))
                    .saturating_sub(size.max(1.0).log10() as usize + 1)
            )
        }
        _ => format!("{number:.*e}", digits.saturating_sub(2)),
    };
    written.replace('-', "−")
}

/// Numbers with commas between them, which read back exactly.
pub(crate) fn list(numbers: &[f64]) -> String {
    numbers.iter().map(|&number| exact(number)).collect::<Vec<String>>().join(",")
}

/// The shortest text that reads back exactly, with an exponent only where it helps.
pub(crate) fn exact(number: f64) -> String {
    if number == 0.0 || (1e-4..1e7).contains(&number.abs()) {
        format!("{}", number + 0.0)
    } else {
        format!("{number:e}")
    }
}

pub(crate) fn brief(number: f64, digits: usize) -> String {
    exact(rounded(number, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(10_000_000), "10,000,000");
        assert_eq!(grouped(999), "999");
        assert_eq!(brief(6.6743e-20, 4), "6.674e-20");
        assert_eq!(brief(0.25, 3), "0.25");
        assert_eq!(exact(-0.0), "0");
        assert_eq!(
            [to_multiple(3.519_700_1, 0.004), to_multiple(12_345.0, 200.0), to_multiple(0.1, 0.0)],
            [3.52, 12_300.0, 0.1]
        );
        assert_eq!(
            [1.0, -12.345, 0.012_345, 3e-8].map(|number| reading(number, 4)),
            ["1.000", "−12.35", "0.0123", "3.00e−8"]
        );
    }
}
