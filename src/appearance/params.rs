//! The parameters of the look. A file has more than a scene, and some are named after its types and columns.

use super::auto_exposure;
use super::quantity::Quantity;
use crate::analysis;
use crate::base::bodies::{Bodies, Details, Kinds, Species};
use crate::base::color::{self, ColorMap, Srgb};
use crate::base::params::{Group, Kind, Param, Settings, Spec, Value};
use crate::base::text;
use crate::view::look;

const LOOK: Spec = Spec { group: Group::Look, ..Spec::BASE };

pub(super) const STYLE: Param<&str> = Param::new(Spec {
    key: "look.style",
    label: "Style",
    help: "Stars add their light; a solid is opaque and shaded.",
    kind: Kind::Choice(&["stars", "solid"]),
    default: "stars",
    ..LOOK
});
pub(super) const COLOR: Param<&str> = Param::new(look::COLOR_PARAM);
pub(super) const SIZE: Param<&str> = Param::new(Spec {
    key: "look.size",
    label: "Size",
    help: "The quantity that makes a body larger and brighter. Natural is its magnitude, or else its mass.",
    default: "natural",
    ..LOOK
});
pub(super) const MAP: Param<&str> = Param::new(Spec {
    key: "look.map",
    label: "Color map",
    help: "The color map. Blue-red is diverging.",
    kind: Kind::Choice(&ColorMap::KEYS),
    default: "plasma",
    ..LOOK
});

pub(super) const LOW: Param<Option<f64>> = Param::new(Spec {
    key: "look.low",
    label: "Colors from",
    help: "The low end of the color scale. Auto follows each snapshot.",
    kind: Kind::Number(-1e100, 1e100),
    default: "auto",
    ..LOOK
});
pub(super) const HIGH: Param<Option<f64>> = Param::new(Spec {
    key: "look.high",
    label: "Colors to",
    help: "The high end. The scale is linear unless both ends are positive.",
    ..LOW.spec
});

const TINTS: [(&str, Srgb); 20] = [
    ("gas", [120, 205, 235]),
    ("halo", [140, 130, 240]),
    ("dark", [140, 130, 240]),
    ("dm", [140, 130, 240]),
    ("disk", [190, 212, 255]),
    ("bulge", [255, 205, 145]),
    ("stars", [255, 228, 195]),
    ("star", [255, 228, 195]),
    ("black_holes", [120, 255, 200]),
    ("neutrinos", [90, 200, 190]),
    // Elements have their conventional CPK colors.
    ("h", [240, 240, 240]),
    ("c", [110, 114, 122]),
    ("n", [70, 105, 245]),
    ("o", [240, 55, 50]),
    ("s", [245, 215, 60]),
    ("p", [250, 140, 40]),
    ("f", [140, 225, 110]),
    ("cl", [60, 205, 80]),
    ("na", [165, 95, 240]),
    ("si", [235, 195, 155]),
];
const OTHER_TINTS: [Srgb; 8] = [
    [110, 175, 255],
    [255, 170, 80],
    [110, 220, 140],
    [255, 115, 130],
    [190, 145, 255],
    [90, 220, 225],
    [245, 225, 100],
    [255, 150, 215],
];

/// The keys that show and tint each type, by its code.
pub(super) fn keys(kinds: &Kinds) -> Vec<[String; 2]> {
    let mut slugs: Vec<String> = Vec::new();
    for name in &kinds.names {
        let slug = Some(text::slug(name)).filter(|slug| !slug.is_empty()).unwrap_or("other".to_owned());
        slugs.push(text::unique(&slug, |slug| slugs.iter().any(|taken| taken == slug)));
    }
    slugs.iter().map(|slug| [look::SHOW, look::TINT].map(|prefix| format!("{prefix}{slug}"))).collect()
}

pub(super) fn nth_tint(number: usize) -> Srgb {
    OTHER_TINTS[number % OTHER_TINTS.len()]
}

pub(super) fn usual_tint(name: &str, code: usize) -> Srgb {
    let slug = text::slug(name);
    TINTS.iter().find(|known| known.0 == slug).map_or(nth_tint(code), |known| known.1)
}

/// Whether the user has given a file's gas a color of its own.
pub(super) fn has_tinted_gas(kinds: &Kinds, settings: &Settings) -> bool {
    let mut of_gas = keys(kinds)
        .into_iter()
        .enumerate()
        .filter(|&(code, _)| Species::of_type(&kinds.names[code]) == Species::Gas);
    of_gas.any(|(code, [_, tint])| {
        let chosen = settings.value(&tint).and_then(|own| color::parse(&own.to_string()));
        chosen.is_some_and(|chosen| chosen != usual_tint(&kinds.names[code], code))
    })
}

/// `is_object` says that the format is one for scans and molecules. Types that are `awaited` may come later.
pub(crate) fn declare(settings: Settings, bodies: &Bodies, is_object: bool, awaited: &[u8]) -> Settings {
    let details = &bodies.details;
    let mut codes: Vec<u8> =
        details.kinds.census().iter().map(|kind| kind.0).chain(awaited.iter().copied()).collect();
    codes.sort_unstable();
    codes.dedup();
    let codes = if codes.len() > 1 { &codes[..] } else { &[] };

    let quantities = || Quantity::all(bodies).into_iter().map(|(name, _)| name);
    let by_type = (!codes.is_empty() && !details.colors.is_empty()).then_some("type");
    let doppler = (!bodies.velocities.is_empty()).then_some(look::LINE_OF_SIGHT);
    let derived = look::DERIVED_COLORS.into_iter().filter(|&name| quantities().all(|own| own != name));
    let choice = |names: Vec<&'static str>| Kind::Choice(text::lasting_list(&names));
    let mut settings = settings.declare(&analysis::PARAMS).declare(&[
        STYLE.spec,
        Spec {
            kind: choice(
                ["natural"]
                    .into_iter()
                    .chain(by_type)
                    .chain(quantities())
                    .chain(doppler)
                    .chain(derived)
                    .collect(),
            ),
            ..COLOR.spec
        },
        MAP.spec,
        LOW.spec,
        HIGH.spec,
        Spec { kind: choice(["natural", "even"].into_iter().chain(quantities()).collect()), ..SIZE.spec },
    ]);
    if details.kinds.has(Species::Gas) {
        settings = settings.declare(&[look::DUST_PARAM, look::DETAIL.spec]);
    }
    settings = settings.declare(&[Spec { default: "false", ..look::SKY.spec }]);
    let keys = keys(&details.kinds);
    for code in codes.iter().map(|&code| usize::from(code)) {
        let (name, [show, tint]) = (&details.kinds.names[code], &keys[code]);
        let of_type = Spec { label: text::lasting(&text::title(name)), group: Group::Types, ..Spec::BASE };
        let default = text::lasting(&color::hex(usual_tint(name, code)));
        settings = settings.declare(&[
            Spec {
                key: text::lasting(show),
                help: "Show the bodies of this type. They pull just the same when hidden.",
                default: "true",
                ..of_type
            },
            Spec {
                key: text::lasting(tint),
                help: "The color of the bodies of this type.",
                kind: Kind::Color,
                default,
                ..of_type
            },
        ]);
    }
    let is_still = bodies.masses.is_empty()
        && bodies.velocities.is_empty()
        && details.extra(Details::MAGNITUDE).is_none();
    let is_painted = !details.colors.is_empty();
    let is_molecule = is_object && !codes.is_empty() && !details.kinds.are_gadget_types();
    if bodies.positions.0[2].all(|z| z == 0.0) {
        settings.set("camera.elevation", Value::Number(90.0));
    }
    if is_molecule || (is_still && auto_exposure::is_solid(bodies, is_object || is_painted)) {
        settings.set(STYLE.spec.key, Value::Choice("solid"));
    }
    settings
}

/// Returns the keys that have no effect with these settings, so that the panel can hide them.
pub(crate) fn idle_keys(settings: &Settings) -> Vec<&'static str> {
    let detail =
        settings.find(&COLOR).is_some_and(|color| color != "natural").then_some(look::DETAIL.spec.key);
    let Some(style) = settings.find(&STYLE) else { return Vec::from_iter(detail) };
    let of_stars = look::OF_STARS
        .into_iter()
        .chain([look::SKY.spec.key, look::DETAIL.spec.key, look::DUST_PARAM.key])
        .filter(|&key| style == "solid" && key != COLOR.spec.key);
    let has_no_scale = matches!(settings.get(&COLOR), "natural" | "type" | "object" | look::LINE_OF_SIGHT);
    of_stars
        .chain(detail)
        .chain([MAP.spec.key, LOW.spec.key, HIGH.spec.key].into_iter().filter(|_| has_no_scale))
        .collect()
}

/// Returns the values that a fitted color scale depends on, and a copy of the settings with `look.low` and `look.high`
/// on `auto`. Returns `None` if the colors are the natural ones.
pub(crate) fn color_range_settings(settings: &Settings) -> Option<(Vec<Value>, Settings)> {
    settings.find(&COLOR).filter(|&color| color != "natural")?;
    let matters = |key: &str| {
        [COLOR.spec.key, MAP.spec.key, STYLE.spec.key, look::HALO.spec.key].contains(&key)
            || key.starts_with(look::SHOW)
    };
    let inputs = settings.iter().filter(|(spec, _)| matters(spec.key)).map(|(_, value)| value.clone());
    let mut unpinned = settings.clone();
    [LOW, HIGH].iter().for_each(|end| unpinned.set(end.spec.key, Value::Auto));
    Some((inputs.collect(), unpinned))
}
