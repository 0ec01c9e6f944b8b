//! PLY, as text or in either byte order. Only the vertices are bodies.

mod header;
mod walk;
mod write;

pub(super) use write::write;

use super::binary::{self, BodyGroup, Layout, Records, Scalar, cut_off};
use super::columns::{Headings, Schema};
use super::{About, BinaryFormat, Head};
use crate::base::error::{Error, Result};
use header::{Element, Header};

pub(super) const FORMAT: BinaryFormat = BinaryFormat { recognizes, layout };

fn recognizes(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    bytes.strip_prefix(b"ply").is_some_and(|rest| rest.starts_with(b"\n") || rest.starts_with(b"\r"))
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let header = Header::read(head)?;
    let place = header.elements.iter().position(|element| element.name == "vertex");
    let place = place
        .ok_or_else(|| Error::input("its PLY header has no element vertex; export the points themselves"))?;
    let (before, vertices) = (&header.elements[..place], &header.elements[place]);
    let least = |elements: &[Element]| {
        let bytes = |element: &Element| element.count.saturating_mul(element.least_bytes(header.is_text));
        elements.iter().map(bytes).fold(header.bytes, u64::saturating_add)
    };
    // The last number of a text needs no space after it.
    if least(&header.elements) > head.size + u64::from(header.is_text) {
        return Err(cut_off("the elements of its PLY header", least(&header.elements), head.size));
    }

    let mut about = About::of(format!("PLY, {}", header.form));
    (about.stated.is_object, about.stated.time) = (true, header.time);
    let numbers = || vertices.properties.iter().filter(|property| property.length.is_none());
    let names: Vec<&str> = numbers().map(|property| property.name.trim_start_matches("diffuse_")).collect();
    let schema = Schema::named_by(&Headings::of(&names), head.reading.columns, &mut about)?;
    header.metadata.iter().for_each(|line| about.stated.read_line(line));
    let others = header.elements.iter().filter(|element| element.name != "vertex" && element.count > 0);
    about.unread.extend(others.map(|element| format!("the element {}", element.name)));
    about
        .unread
        .extend(vertices.properties.iter().filter(|own| own.length.is_some()).map(|own| own.name.clone()));
    let roles = schema.roles.iter().cloned();
    let has_lists = header.elements[..=place]
        .iter()
        .flat_map(|element| &element.properties)
        .any(|property| property.length.is_some());
    let records = if header.is_text || has_lists {
        Records::packed(roles.map(|role| (role, Scalar::F64)), |_| walk::feed(head.path, &header, place))
    } else {
        let parts = roles.zip(numbers().map(|property| property.scalar));
        Records::packed(parts, |bytes| binary::stored(head.path, least(before), bytes))
    };
    Ok(Layout {
        schema,
        ..Layout::new(head.path, about, vec![BodyGroup::new(vertices.count, vec![records])])
    })
}
