//! The pictures that are built into the program.

/// assets/icon.svg, drawn 256 pixels a side.
pub(crate) const ICON: &[u8] = include_bytes!("../../assets/icon.png");

/// The size of an 8-bit RGB or RGBA PNG, and its pixels as RGBA.
pub(crate) fn decode(png: &[u8]) -> Option<([u32; 2], Vec<u8>)> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
    let mut levels = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut levels).ok()?;
    let pixels = levels.chunks_exact(info.color_type.samples());
    let rgba = pixels.flat_map(|own| [own[0], own[1], own[2], own.get(3).copied().unwrap_or(u8::MAX)]);
    Some(([info.width, info.height], rgba.collect()))
}
