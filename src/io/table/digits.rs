//! An ordinary decimal number, with all its digits read at once in a vector, and rounded correctly.
//!
//! A general parser spends most of its time on branches that a table's signs and lengths make
//! unpredictable. This one has next to none, and declines whatever is unusual.

use fearless_simd::{i16x16, prelude::*, u8x32, u16x16, u64x4};

const WIDTH: usize = 32;
/// The number of bytes that the parser may read before and after the start of a number.
const MARGINS: (usize, usize) = (WIDTH + 1, WIDTH + 8);
/// A table of masks. Loading a vector at offset n gives a mask of the last n lanes.
const LAST_LANES: [u8; 2 * WIDTH] = {
    let (mut lanes, mut lane) = ([0; 2 * WIDTH], WIDTH);
    while lane < 2 * WIDTH {
        (lanes[lane], lane) = (u8::MAX, lane + 1);
    }
    lanes
};
const EXACT_POWERS: [f64; 16] =
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/// The largest decimal exponent. With 20 digits it still gives a number that a table may have.
const LARGEST_POWER: usize = 40;

/// Each power of ten, from the smallest, as its leading 64 bits and its binary exponent.
const POWERS: [(u64, i64); 2 * LARGEST_POWER + 1] = {
    let mut table = [(0, 0); 2 * LARGEST_POWER + 1];
    let (mut power, mut sides) = (0, [(1u128 << 127, 0); 2]);
    while power <= LARGEST_POWER {
        let [(up, up_exponent), (down, down_exponent)] = sides;
        table[LARGEST_POWER + power] = ((up >> 64) as u64, up_exponent);
        table[LARGEST_POWER - power] = ((down >> 64) as u64, down_exponent);
        let (up, down) = (up / 16 * 10, down / 10);
        let (up_shift, down_shift) = (up.leading_zeros(), down.leading_zeros());
        sides = [
            (up << up_shift, up_exponent + 4 - up_shift as i64),
            (down << down_shift, down_exponent - down_shift as i64),
        ];
        power += 1;
    }
    table
};

/// The number that starts at a place, and its length. `mark` is the decimal mark.
#[inline(always)]
pub(super) fn number<S: Simd>(simd: S, text: &[u8], at: usize, mark: u8) -> Option<(f64, usize)> {
    let window: &[u8; MARGINS.0 + MARGINS.1] = text.get(at.wrapping_sub(MARGINS.0)..)?.first_chunk()?;
    let (byte, load) =
        (|at: usize| window[MARGINS.0 + at], |bytes: &[u8]| u8x32::from_slice(simd, &bytes[..WIDTH]));
    let sign = usize::from(byte(0) == b'-');
    let others = (load(&window[MARGINS.0..]) - b'0').simd_gt(9).to_bitmask() as u32 ^ sign as u32;
    let point = others.trailing_zeros() as usize;
    let (mut end, places) = match byte(point) == mark {
        true => {
            let end = (others & others.wrapping_sub(1)).trailing_zeros() as usize;
            (end, end.wrapping_sub(point + 1))
        }
        false => (point, WIDTH),
    };
    if point == sign || end >= WIDTH || places > WIDTH {
        return None;
    }
    // The digits are moved to the last lanes, with those before the mark one lane further.
    let mut exponent = -((places % WIDTH) as i64);
    let count = (point - sign + places % WIDTH).min(WIDTH);
    let (fraction, all) = (load(&LAST_LANES[places..]), load(&LAST_LANES[count..]));
    let digits =
        value((((load(&window[end + 1..]) & fraction) | (load(&window[end..]) & !fraction)) - b'0') & all)?;

    // Fortran writes D.
    if matches!(byte(end) | 0x20, b'd' | b'e') {
        let (is_negative, first) =
            (byte(end + 1) == b'-', end + 1 + usize::from(matches!(byte(end + 1), b'-' | b'+')));
        let [tens, ones, next] = [0, 1, 2].map(|place| i64::from(byte(first + place).wrapping_sub(b'0')));
        let (size, length) = if ones < 10 { (10 * tens + ones, 2) } else { (tens, 1) };
        (tens < 10 && (ones >= 10 || next >= 10)).then_some(())?;
        (exponent, end) = (exponent + if is_negative { -size } else { size }, first + length);
    }
    let bits = match EXACT_POWERS.get(exponent.wrapping_neg() as usize) {
        // The digits and the power are both exact in an f64, so the division rounds correctly.
        Some(power) if count <= 15 => (digits as i64 as f64 / power).to_bits(),
        _ if digits == 0 => 0,
        _ => nearest(digits, exponent)?,
    };
    Some((f64::from_bits(bits | (sign as u64) << 63), end))
}

/// Returns the value of 32 decimal digits, if it fits. Neighboring digits are joined into pairs, fours and
/// eights.
#[inline(always)]
fn value<S: Simd>(digits: u8x32<S>) -> Option<u64> {
    let weights = |four: [i16; 4]| i16x16::from_fn(digits.simd, |lane| four[lane % 4]);
    let pairs: i16x16<S> = ((digits.bitcast::<u16x16<S>>() * (10 << 8 | 1)) >> 8u32).bitcast();
    let fours: u64x4<S> = pairs.pairwise_dot_product(weights([100, 1, 100, 1])).bitcast();
    let fours: i16x16<S> = (fours | fours >> 16u32).bitcast();
    let eights: u64x4<S> = fours.pairwise_dot_product(weights([10_000, 1, 0, 0])).bitcast();
    (eights[0] == 0 && eights[1] < 1844)
        .then(|| (eights[1] * 100_000_000 + eights[2]) * 100_000_000 + eights[3])
}

/// The bits of the f64 nearest to `digits` times a power of ten, unless that is almost a tie. This is the
/// first step of Eisel and Lemire's method.
#[inline(always)]
fn nearest(digits: u64, exponent: i64) -> Option<u64> {
    let &(power, two) = POWERS.get((exponent + LARGEST_POWER as i64) as usize)?;
    let zeros = digits.leading_zeros();
    let product = ((u128::from(digits << zeros) * u128::from(power)) >> 64) as u64;
    let short = 1 - (product >> 63);
    // The product is too small by less than 5 in its last place, and 11 bits are rounded away.
    let product = product << short;
    let biased = (two + 1086 - i64::from(zeros)) as u64 - short;
    (!(0x3fb..=0x400).contains(&(product & 0x7ff))).then(|| (biased << 52) + (((product >> 10) + 1) >> 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn it_gives_the_same_bits_as_the_standard_library_or_declines() {
        let (mut random, mut declined) = (Random::new(1, 0, 0), 0);
        let mut check = |text: String| {
            let line = format!("{}{text}{}", "1.5,".repeat(10), ",2.5".repeat(10));
            let found = fearless_simd::dispatch!(fearless_simd::Level::new(), simd => number(simd, line.as_bytes(), 40, b'.'));
            let found = found.map(|(number, length)| (number.to_bits(), length));
            assert!(
                found.is_none_or(|found| found == (text.parse::<f64>().unwrap().to_bits(), text.len())),
                "{text}"
            );
            declined += usize::from(found.is_none());
        };
        for _ in 0..200_000 {
            let (near, far, places) = (
                random.normal() * random.log_between(1e-3, 1e6),
                random.normal() * random.log_between(1e-20, 1e35),
                random.below(19),
            );
            // The last lies halfway between two neighbors, or next to that.
            let tie = ((1 << 53) + random.bits() % (1 << 53)).to_string();
            [
                format!("{near}"),
                format!("{near:.0$}", places % 13),
                format!("{far:e}"),
                format!("{far:.places$E}"),
            ]
            .into_iter()
            .for_each(&mut check);
            check(format!("{}.{}e15", &tie[..1], &tie[1..]));
        }
        [
            "0",
            "-0.0",
            "1.",
            "9999999.999999999999999999999999",
            "0.0000000000000000000000001",
            "1e999",
            "1e-400",
        ]
        .into_iter()
        .for_each(|text| check(text.to_owned()));
        assert!(declined < 130_000, "{declined}");
    }
}
