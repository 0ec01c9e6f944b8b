//! The room's frame: where each sphere is, and its color.

use super::colors::enamel;
use super::edit::crossing_speed;
use super::params::{FLASH, REFLECTIONS, SHADOWS, THROW};
use super::{Spheres, plot_panel};
use crate::base::color::{self, Srgb};

use crate::base::units::Dimension;
use crate::physics::hard_spheres::sphere::MotionState;
use crate::view::frame::{Frame, Legend, Sampling};

use crate::view::room::{Ball, Paint, Throw};
use glam::DVec3;

/// Silver, gold and copper.
const METALS: [Srgb; 3] = [[238, 241, 246], [255, 218, 148], [248, 186, 160]];
/// The fastest speed of the color map over its slowest.
const SPEED_RANGE: f64 = 6.0;
/// A flash fades within so many seconds on screen, and this share of the time between two collisions.
const FLASH_SECONDS: f64 = 0.12;
const FLASH_SHARE: f64 = 0.2;
/// A sphere's relative brightness between two flashes.
const UNLIT: f32 = 0.62;
/// The home radius over half of the room's diagonal.
const MARGIN: f64 = 0.95;

pub(super) fn draw(model: &Spheres, sampling: &Sampling<'_>, frame: &mut Frame) {
    let (settings, chamber) = (sampling.settings, model.engine.chamber());
    let (center, home) = ((chamber.low + chamber.high) / 2.0, MARGIN * chamber.size().length() / 2.0);
    frame.stage(center, home);
    let by_speed = model.color_choice(settings) == "speed";
    let high = (2.0 * model.gauges.speed).max(0.4 * model.gauges.top_speed);
    frame.legend = by_speed.then_some(Legend::plain("Speed", Dimension::Speed, high / SPEED_RANGE, high));

    let room = &mut frame.room;
    room.half = (chamber.size() / (2.0 * home)).as_vec3();
    (room.shadows, room.reflections) = (settings.get(&SHADOWS), settings.get(&REFLECTIONS));
    room.throw =
        model.lesson.is_none().then(|| Throw { action: THROW.key, speed: 1.5 * crossing_speed(chamber) });
    let mut metals = METALS.into_iter().cycle();
    for (id, sphere) in model.engine.spheres().enumerate() {
        let metal = sphere.is_fixed().then(|| metals.next()).flatten();
        let color = model.colors.get(id).copied().or(metal).unwrap_or_else(|| enamel(id));
        room.balls.push(Ball { center: glam::Vec3::ZERO, radius: (sphere.radius / home) as f32 });
        room.paints.push(Paint { color, finish: if metal.is_some() { Paint::MIRROR } else { 0 } });
    }
    let pace = settings.value("speed").and_then(|speed| speed.as_number()).unwrap_or(1.0);
    let between_hits = model.moving() as f64 / (2.0 * model.gauges.rate);
    let fading =
        settings.get(&FLASH).then_some(-1.0 / (FLASH_SECONDS * pace).min(FLASH_SHARE * between_hits) as f32);
    model.engine.look_back(sampling.lag, |id, snapshot| {
        room.balls[id].center = ((snapshot.position.as_dvec3() - center) / home).as_vec3();
        let paint = &mut room.paints[id];
        if paint.finish != Paint::MIRROR {
            if by_speed {
                paint.color = color::ramp(
                    1.0 + (snapshot.velocity.length() / high as f32).ln() / SPEED_RANGE.ln() as f32,
                );
            }
            let glow = fading.map_or(0.0, |fading| (fading * snapshot.age.max(0.0)).exp());
            if fading.is_some() {
                paint.color =
                    paint.color.map(|level| (f32::from(level) * (UNLIT + (1.0 - UNLIT) * glow)) as u8);
            }
            paint.finish = (glow * f32::from(Paint::BRIGHTEST)) as u8;
        }
    });

    let (mut moment, mut mass, mut asleep) = (DVec3::ZERO, 0.0, 0);
    for sphere in model.engine.unordered().filter(|sphere| !sphere.is_fixed()) {
        (moment, mass) = (moment + sphere.mass * sphere.position, mass + sphere.mass);
        asleep += usize::from(sphere.motion_state == MotionState::Asleep);
    }
    frame.center_of_mass = if mass > 0.0 { moment / mass } else { center };
    match &model.lesson {
        Some(run) => (run.lesson.show)(model, run, sampling.time, frame),
        None => plot_panel::write(model, asleep, &mut frame.plot_panel),
    }
}
