//! A number as a binary file stores it.

use crate::base::bodies::Numbers;
use crate::io::values::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Class {
    Float,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) struct Scalar {
    pub(in crate::io) class: Class,
    /// The size in bytes, from 1 to 8. A float has 2, 4 or 8.
    pub(in crate::io) bytes: usize,
    pub(in crate::io) big_endian: bool,
}

impl Scalar {
    pub(in crate::io) const F64: Self = Self::float(8, false);

    pub(in crate::io) const fn float(bytes: usize, big_endian: bool) -> Self {
        Self { class: Class::Float, bytes, big_endian }
    }

    pub(in crate::io) const fn unsigned(bytes: usize, big_endian: bool) -> Self {
        Self { class: Class::Unsigned, bytes, big_endian }
    }

    /// Whether an f32 holds every one exactly.
    pub(in crate::io) fn fits_single(self) -> bool {
        self.bytes <= if self.class == Class::Float { 4 } else { 2 }
    }

    /// Describes the type, for the format's name in `info`.
    pub(in crate::io) fn describe(self) -> String {
        format!("{}-endian, f{}", if self.big_endian { "big" } else { "little" }, 8 * self.bytes)
    }

    #[inline(always)]
    fn bits(self, bytes: &[u8]) -> u64 {
        let mut all = [0; 8];
        all[..self.bytes].copy_from_slice(&bytes[..self.bytes]);
        if self.big_endian {
            u64::from_be_bytes(all) >> (64 - 8 * self.bytes)
        } else {
            u64::from_le_bytes(all)
        }
    }

    /// Decodes the number at the start of `bytes`.
    #[inline(always)]
    pub(in crate::io) fn value(self, bytes: &[u8]) -> f64 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.bytes);
        match self.class {
            Class::Float if self.bytes == 2 => half::f16::from_bits(bits as u16).into(),
            Class::Float if self.bytes == 4 => f32::from_bits(bits as u32).into(),
            Class::Float => f64::from_bits(bits),
            Class::Signed => ((bits << unused) as i64 >> unused) as f64,
            Class::Unsigned => bits as f64,
        }
    }

    #[inline(always)]
    pub(in crate::io) fn whole(self, bytes: &[u8]) -> u64 {
        if self.class == Class::Float { self.value(bytes) as u64 } else { self.bits(bytes) }
    }

    /// The integer that `bytes` starts with.
    pub(in crate::io) fn integer(self, bytes: &[u8]) -> i128 {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.bytes);
        if self.class == Class::Signed { ((bits << unused) as i64 >> unused).into() } else { bits.into() }
    }

    /// Whether this is an integer type that an f64 might round.
    pub(in crate::io) fn is_long(self) -> bool {
        self.class != Class::Float && self.bytes > 6
    }

    /// Decodes the number at offset `at` of each record into a column, with every digit kept.
    pub(in crate::io) fn decode(self, records: std::slice::ChunksExact<'_, u8>, at: usize) -> Values {
        if self.class != Class::Float {
            return Values::of_integers(records.map(|record| Some(self.integer(&record[at..]))));
        }
        let mut numbers = if self.fits_single() { Numbers::F32(Vec::new()) } else { Numbers::default() };
        self.append(records, at, &mut numbers);
        Values::Numbers(numbers)
    }

    /// Adds to a column the one that lies `at` so many bytes into each record.
    pub(in crate::io) fn append(
        self,
        records: std::slice::ChunksExact<'_, u8>,
        at: usize,
        column: &mut Numbers,
    ) {
        // Each usual type gets a loop of its own, with nothing left to decide in it.
        macro_rules! specialized {
            ($($class:ident $bytes:literal $big_endian:literal),*) => {
                match (self.class, self.bytes, self.big_endian) {
                    $((Class::$class, $bytes, $big_endian) => {
                        const KNOWN: Scalar = Scalar { class: Class::$class, bytes: $bytes, big_endian: $big_endian };
                        extend(column, records, |record| KNOWN.value(&record[at..]), |record| KNOWN.whole(&record[at..]));
                    })*
                    _ => extend(column, records, |record| self.value(&record[at..]), |record| self.whole(&record[at..])),
                }
            };
        }
        specialized!(
            Float 4 false, Float 4 true, Float 8 false, Float 8 true,
            Unsigned 1 false, Unsigned 4 false, Unsigned 4 true, Unsigned 8 false
        );
    }
}

fn extend(
    column: &mut Numbers,
    records: std::slice::ChunksExact<'_, u8>,
    value: impl Fn(&[u8]) -> f64,
    whole: impl Fn(&[u8]) -> u64,
) {
    match column {
        Numbers::F32(values) => values.extend(records.map(|record| value(record) as f32)),
        Numbers::F64(values) => values.extend(records.map(value)),
        Numbers::U32(values) => values.extend(records.map(|record| whole(record) as u32)),
        Numbers::U64(values) => values.extend(records.map(whole)),
    }
}
