//! Colors of stars and of color maps, as 8-bit sRGB.

use glam::{DMat3, DVec3};
use std::sync::LazyLock;

pub(crate) type Srgb = [u8; 3];

const COOLEST_KELVIN: f64 = 2000.0;
const HOTTEST_KELVIN: f64 = 40_000.0;

/// The color of a black body, with its strongest channel at full scale.
pub(crate) fn blackbody(kelvin: f64) -> Srgb {
    // Color changes evenly with 1/T, so the table does too.
    const SPAN: f64 = 1.0 / COOLEST_KELVIN - 1.0 / HOTTEST_KELVIN;
    static TABLE: LazyLock<[Srgb; 256]> = LazyLock::new(|| {
        std::array::from_fn(|i| planck(1.0 / (1.0 / HOTTEST_KELVIN + SPAN * i as f64 / 255.0)))
    });
    TABLE[usize::from(((1.0 / kelvin - 1.0 / HOTTEST_KELVIN) / SPAN * 255.0 + 0.5) as u8)]
}

/// Planck's law seen by the CIE 1931 observer, in Wyman, Sloan and Shirley's fit (JCGT 2013).
fn planck(kelvin: f64) -> Srgb {
    const SECOND_RADIATION_CONSTANT_NM_K: f64 = 1.4388e7;
    const RGB_FROM_XYZ: DMat3 =
        DMat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);
    let seen = |nm: f64| {
        let lobe = |peak: f64, below: f64, above: f64| {
            (-0.5 * ((nm - peak) / if nm < peak { below } else { above }).powi(2)).exp()
        };
        let observer = DVec3::new(
            1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7)
                - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
        );
        observer / (nm.powi(5) * (SECOND_RADIATION_CONSTANT_NM_K / (nm * kelvin)).exp_m1())
    };
    let xyz: DVec3 = (380..=780).step_by(10).map(|nm| seen(f64::from(nm))).sum();
    let rgb = (RGB_FROM_XYZ * xyz).max(DVec3::ZERO);
    (rgb / rgb.max_element()).to_array().map(|linear| (255.0 * linear.powf(1.0 / 2.2)).round() as u8)
}

/// A star's color as a telescope's blue, green and infrared filters show it, in which hot stars lean to cyan.
pub(crate) fn photographed([red, green, blue]: Srgb) -> Srgb {
    let blueness = f32::from(blue.saturating_sub(red));
    [red.saturating_sub((0.1 * blueness) as u8), green.saturating_add((0.17 * blueness) as u8), blue]
}

pub(crate) fn starlight(kelvin: f64) -> Srgb {
    photographed(blackbody(kelvin))
}

/// The light that an sRGB level from 0 to 1 stands for.
pub(crate) fn linear(level: f64) -> f64 {
    if level < 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`linear`].
pub(crate) fn encoded(light: f64) -> f64 {
    if light < 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

const RAMP_STOPS: [[f32; 3]; 5] = [
    [50.0, 90.0, 255.0],
    [165.0, 80.0, 235.0],
    [255.0, 95.0, 120.0],
    [255.0, 170.0, 60.0],
    [255.0, 245.0, 170.0],
];

/// The color map at `t` from 0 to 1: blue, violet, red, amber, pale yellow. Lightness rises
/// throughout, from a start that still shows against black.
pub(crate) fn ramp(t: f32) -> Srgb {
    let place = t.clamp(0.0, 1.0) * 4.0;
    let stop = (place as usize).min(3);
    let (from, to, part) = (RAMP_STOPS[stop], RAMP_STOPS[stop + 1], place - stop as f32);
    std::array::from_fn(|k| (from[k] + (to[k] - from[k]) * part) as u8)
}

/// The color of a line-of-sight velocity from −1 (approaching) to 1 (receding), as in starlight.wgsl.
fn doppler(away: f32) -> Srgb {
    let (still, end) = ([170.0; 3], if away > 0.0 { [255.0, 50.0, 35.0] } else { [30.0, 105.0, 255.0] });
    std::array::from_fn(|k| (still[k] + (end[k] - still[k]) * away.abs().min(1.0)) as u8)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorMap {
    Plasma,
    Viridis,
    Magma,
    Cividis,
    Dusk,
    BlueRed,
    /// Red and blue by line-of-sight velocity. The shader applies this map, to tints that hold velocities.
    Doppler,
}

impl ColorMap {
    pub(crate) const KEYS: [&str; 6] = ["plasma", "viridis", "magma", "cividis", "dusk", "blue-red"];

    pub(crate) fn of(key: &str) -> Self {
        let all = [Self::Plasma, Self::Viridis, Self::Magma, Self::Cividis, Self::Dusk, Self::BlueRed];
        all[Self::KEYS.iter().position(|&own| own == key).unwrap_or(0)]
    }

    /// The map's color at `t`, from 0 to 1. An end of the map that would be lost against black is left off.
    pub(crate) fn at(self, t: f32) -> Srgb {
        let (gradient, from, to) = match self {
            Self::Plasma => (colorous::PLASMA, 0.04, 1.0),
            Self::Viridis => (colorous::VIRIDIS, 0.08, 1.0),
            Self::Magma => (colorous::MAGMA, 0.25, 1.0),
            Self::Cividis => (colorous::CIVIDIS, 0.1, 1.0),
            Self::BlueRed => (colorous::RED_BLUE, 0.88, 0.14),
            Self::Dusk => return ramp(t),
            Self::Doppler => return doppler(2.0 * t - 1.0),
        };
        gradient.eval_continuous(from + (to - from) * f64::from(t)).into_array()
    }
}

pub(crate) fn hex([red, green, blue]: Srgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Reads a color as CSS writes it, such as `teal` or `#ff8040`. Six digits need no `#`.
pub(crate) fn parse(typed: &str) -> Option<Srgb> {
    let is_bare = typed.len() == 6 && typed.bytes().all(|digit| digit.is_ascii_hexdigit());
    let parsed = css_color::parse_color(&format!("{}{typed}", if is_bare { "#" } else { "" })).ok()?;
    let [color @ .., _] = parsed.to_alpha_color::<css_color::Srgb>().to_rgba8().to_u8_array();
    Some(color)
}

/// Converts a color that was chosen against black to one for white paper, as plate.wgsl does. Its lightness is mirrored,
/// but a vivid color stays light enough to show its hue.
pub(crate) fn on_paper(color: Srgb) -> Srgb {
    let color = DVec3::from(color.map(f64::from)) / 255.0;
    let (luma, chroma) =
        (color.dot(DVec3::new(0.299, 0.587, 0.114)), color.max_element() - color.min_element());
    let mirrored = (1.025 * (1.0 - luma)).clamp(chroma.min(0.42), 1.0);
    let tint = color - luma;
    // The tint is as strong as fits between black and white.
    let room = (mirrored / (1e-6 - tint.min_element())).min((1.0 - mirrored) / (1e-6 + tint.max_element()));
    (mirrored + room.min(1.2) * tint).to_array().map(|level| (255.0 * level).round() as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_bodies_run_from_orange_through_white_to_blue() {
        let [cool, daylight, hot] = [3000.0, 6500.0, 20_000.0].map(blackbody);
        assert!(cool[0] == 255 && cool[1] < 200 && cool[2] < 125, "{cool:?}");
        // The white point of sRGB is close to a black body at 6,500 K.
        assert!(daylight.iter().all(|&channel| channel > 245), "{daylight:?}");
        assert!(hot[2] == 255 && hot[0] < 185, "{hot:?}");
    }
}
