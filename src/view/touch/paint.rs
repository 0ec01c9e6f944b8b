//! Strokes of paint as text. A stroke is a word: the gaps between its ids, five bits to a letter, with
//! the sixth bit set where more of the same gap follow.

use crate::base::color::Srgb;

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const MORE: u32 = 32;
/// Strokes take these in turn.
const COLORS: [Srgb; 4] = [[40, 255, 130], [255, 60, 200], [30, 200, 255], [255, 140, 20]];
/// Beyond this many, the oldest stroke makes way.
const MOST_STROKES: usize = 12;

pub(crate) fn next_color(text: &str) -> Srgb {
    COLORS[text.split_whitespace().count() % COLORS.len()]
}

pub(crate) fn with_stroke(text: &str, mut ids: Vec<u32>) -> String {
    ids.sort_unstable();
    let (mut word, mut last) = (String::new(), 0);
    for id in ids {
        let mut gap = id - std::mem::replace(&mut last, id);
        while gap >= MORE {
            word.push(LETTERS[(MORE + gap % MORE) as usize].into());
            gap /= MORE;
        }
        word.push(LETTERS[gap as usize].into());
    }
    // A whole cycle of colors is dropped at once, so that the remaining strokes keep theirs.
    let old: Vec<&str> = text.split_whitespace().collect();
    let kept = &old[if old.len() < MOST_STROKES { 0 } else { COLORS.len() }..];
    [kept, &[&word]].concat().join(" ").trim().to_owned()
}

/// Each id with its color, oldest first. Other letters are passed over.
pub(crate) fn painted(text: &str) -> impl Iterator<Item = (u32, Srgb)> {
    text.split_whitespace().zip(COLORS.into_iter().cycle()).flat_map(|(word, color)| {
        let (mut id, mut unit) = (0u32, 1u32);
        word.bytes().filter_map(move |letter| {
            let digit = memchr::memchr(letter, LETTERS)? as u32;
            id = id.wrapping_add(unit.wrapping_mul(digit % MORE));
            unit = if digit < MORE { 1 } else { unit.wrapping_mul(MORE) };
            (digit < MORE).then_some((id, color))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_read_back_and_the_oldest_make_way() {
        let ids = vec![0, 1, 31, 63, 64, 5000, 1 << 31, u32::MAX];
        let text = with_stroke(&with_stroke("", ids.clone()), vec![7]);
        let expected = ids.into_iter().map(|id| (id, COLORS[0])).chain([(7, COLORS[1])]);
        assert!(painted(&text).eq(expected) && with_stroke(&text, Vec::new()) == text);
        let many = (0..13).fold(String::new(), |text, id| with_stroke(&text, vec![id]));
        assert!(painted(&many).eq((4..13).map(|id| (id, COLORS[id as usize % 4]))));
    }
}
