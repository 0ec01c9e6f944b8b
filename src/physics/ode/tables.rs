//! The constants of Gauss–Radau collocation.
//!
//! Within a step, at the share s of it, the acceleration is Σ gⱼ Nⱼ(s). Nⱼ is the product of s − c over
//! the first j nodes c, so the gⱼ are divided differences.

pub(super) const TERMS: usize = 8;
pub(super) type Row = [f64; TERMS];

/// The roots of P₇ + P₈, mapped to 0 to 1.
pub(super) const NODES: Row = [
    0.0,
    0.056_262_560_536_922_15,
    0.180_240_691_736_892_36,
    0.352_624_717_113_169_6,
    0.547_153_626_330_555_4,
    0.734_210_177_215_410_5,
    0.885_320_946_839_095_8,
    0.977_520_613_561_287_5,
];

macro_rules! table {
    (|$row:ident, $column:ident| $entry:expr) => {{
        let (mut table, mut cell) = ([[0.0; TERMS]; TERMS], 0);
        while cell < TERMS * TERMS {
            let ($row, $column) = (cell / TERMS, cell % TERMS);
            table[$row][$column] = $entry;
            cell += 1;
        }
        table
    }};
}

/// The coefficient of tᵏ in Nⱼ(origin + t).
const fn coefficient(j: usize, k: usize, origin: f64) -> f64 {
    match (j, k) {
        (0, 0) => 1.0,
        (0, _) => 0.0,
        (_, 0) => (origin - NODES[j - 1]) * coefficient(j - 1, 0, origin),
        _ => (origin - NODES[j - 1]) * coefficient(j - 1, k, origin) + coefficient(j - 1, k - 1, origin),
    }
}

/// The coefficient of Nⱼ in sᵏ.
const fn difference(j: usize, k: usize) -> f64 {
    match (j, k) {
        (0, 0) => 1.0,
        (0, _) | (_, 0) => 0.0,
        _ => NODES[j] * difference(j, k - 1) + difference(j - 1, k - 1),
    }
}

const POWERS: [Row; TERMS] = table!(|j, k| coefficient(j, k, 0.0));
/// Row k gives the polynomial's Taylor coefficient k at the end of the step.
pub(super) const ONWARD: [Row; TERMS] = table!(|k, j| coefficient(j, k, 1.0));
/// Row j gives gⱼ from Taylor coefficients at the start.
pub(super) const DIFFERENCES: [Row; TERMS] = table!(|j, k| difference(j, k));
pub(super) const PER_GAP: [Row; TERMS] = table!(|k, j| if j < k { 1.0 / (NODES[k] - NODES[j]) } else { 0.0 });
/// Row k holds each Nⱼ at node k, integrated from 0 once, and twice.
pub(super) const ONCE: [Row; TERMS] = table!(|k, j| integral(j, NODES[k], false));
pub(super) const TWICE: [Row; TERMS] = table!(|k, j| integral(j, NODES[k], true));
/// Each Nⱼ at the last node.
pub(super) const AT_LAST: Row = table!(|k, j| coefficient(j, 0, NODES[k]))[TERMS - 1];

const fn integral(j: usize, s: f64, twice: bool) -> f64 {
    let (mut sum, mut k) = (0.0, j + 1);
    while k > 0 {
        sum = (sum + POWERS[j][k - 1] / if twice { k * (k + 1) } else { k } as f64) * s;
        k -= 1;
    }
    if twice { sum * s } else { sum }
}

/// Each Nⱼ integrated from 0 to `s`: once, and twice.
pub(super) const fn integrals(s: f64) -> [Row; 2] {
    let (mut rows, mut j) = ([[0.0; TERMS]; 2], 0);
    while j < TERMS {
        (rows[0][j], rows[1][j]) = (integral(j, s, false), integral(j, s, true));
        j += 1;
    }
    rows
}
