//! What naga finds in a shader, for tests that hold WGSL and Rust to the same layouts and constants.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, TypeInner};

pub(crate) struct Reflection(Module);

impl Reflection {
    /// Panics unless the shader is valid with no optional capability.
    pub(crate) fn of(source: &str) -> Self {
        let module = naga::front::wgsl::parse_str(source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
        Self(module)
    }

    /// The names and offsets of a struct's members, and its size.
    pub(crate) fn layout(&self, name: &str) -> (Vec<(&str, usize)>, usize) {
        let (_, found) =
            self.0.types.iter().find(|(_, kind)| kind.name.as_deref() == Some(name)).expect(name);
        let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
        (
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect(),
            *span as usize,
        )
    }

    pub(crate) fn offset(&self, name: &str, member: &str) -> usize {
        self.layout(name).0.into_iter().find(|own| own.0 == member).expect(member).1
    }

    pub(crate) fn constant(&self, name: &str) -> usize {
        let (_, found) =
            self.0.constants.iter().find(|(_, own)| own.name.as_deref() == Some(name)).expect(name);
        let Expression::Literal(Literal::U32(value)) = self.0.global_expressions[found.init] else {
            panic!("{name} is no u32")
        };
        value as usize
    }
}

/// Checks that each field of a Rust struct lies where the WGSL member of that name does, or the one named after `as`.
/// The WGSL struct may start with so many more bytes.
macro_rules! assert_offsets {
    ($shader:expr, $wgsl:literal = $skipped:literal + $rust:ty: $($field:ident $(as $member:ident)?),*) => {$(
        let member = [$(stringify!($member),)? stringify!($field)][0];
        assert_eq!($shader.offset($wgsl, member), $skipped + std::mem::offset_of!($rust, $field), "{member}");
    )*};
}
pub(crate) use assert_offsets;
