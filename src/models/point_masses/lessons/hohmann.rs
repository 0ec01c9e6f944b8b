//! The Hohmann transfer between two circular orbits. The planets are massless, so the theory is exact.

use super::{Lesson, MAIN, planet};
use crate::base::change::Change;
use crate::base::error::Result;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::keys::G;
use crate::models::point_masses::moment::Moment;
use crate::models::point_masses::params::BURN;
use crate::models::point_masses::{PointMasses, Setup, plot_panel};
use crate::models::scenery::{BLUE, CORAL, MINT, STEEL, WHITE, shares};
use crate::physics::ode::vector;
use crate::view::figure::{Figure, LineStyle, Pen};
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel, live};
use glam::DVec2;
use std::f64::consts::{PI, TAU};

static LESSON: Lesson = Lesson { write, draw, next_burn };

const SHIP: u32 = 4;
/// Earth goes so many radians around before the first burn, which is on the x axis.
const LEAD: f64 = 1.0;
const MARS: f64 = 1.524;

const TARGET: Param<f64> = Param::new(Spec {
    key: "target_radius",
    label: "Target's orbit",
    help: "The radius of the circle to go to. Mars is at 1.524 AU, and Venus at 0.723.",
    unit: Dimension::Length,
    kind: Kind::Number(0.1, 50.0),
    default: "1.524",
    slider: Slider::Linear(0.4, 2.0),
    ..MAIN
});

const AUTOPILOT: Param<bool> = Param::new(Spec {
    key: "autopilot",
    label: "Autopilot",
    help: "Makes both burns on time. Without it, burn as the ship crosses the dashed path, and again at its apsis.",
    default: "true",
    ..MAIN
});

/// The theory of a transfer from a circle of 1 AU.
#[derive(Clone, Copy)]
struct Transfer {
    g: f64,
    target: f64,
}

impl Transfer {
    fn of(settings: &Settings) -> Self {
        Self { g: settings.get(&G), target: settings.get(&TARGET) }
    }

    fn axis(&self) -> f64 {
        self.target.midpoint(1.0)
    }

    /// The vis-viva equation.
    fn speed(&self, radius: f64, axis: f64) -> f64 {
        (self.g * (2.0 / radius - 1.0 / axis)).sqrt()
    }

    fn burns(&self) -> [f64; 2] {
        let gain = |radius: f64| self.speed(radius, self.axis()) - self.speed(radius, radius);
        [gain(1.0), -gain(self.target)]
    }

    fn duration(&self) -> f64 {
        PI * (self.axis().powi(3) / self.g).sqrt()
    }
}

pub(crate) fn declare(common: Settings) -> Settings {
    super::declare(common, &[TARGET.spec, AUTOPILOT.spec]).with(&[
        ("speed", "0.12"),
        ("look.selected", "4"),
        ("look.orbits", "true"),
        ("look.trail", "1.2"),
    ])
}

pub(crate) fn setup(settings: &Settings) -> Result<Setup> {
    let transfer = Transfer::of(settings);
    let Transfer { g, target } = transfer;
    let (departure, circle) =
        (LEAD / g.sqrt(), |radius: f64, angle: f64| planet(g, [radius, 0.0, 0.0, angle.to_degrees()]));
    let arrival = departure + transfer.duration();
    let bodies = [
        ("Earth", BLUE, circle(1.0, -LEAD)?),
        (
            if target == MARS { "Mars" } else { "Target" },
            CORAL,
            circle(target, PI - arrival * (g / target.powi(3)).sqrt())?,
        ),
        ("Ship", MINT, circle(1.0, -LEAD)?),
    ];
    let burns = [departure, arrival].into_iter().zip(transfer.burns()).filter(|_| settings.get(&AUTOPILOT));
    let edits = burns.map(|(time, size)| (time, Change::Act(BURN.key, vec![SHIP.into(), size]))).collect();
    Ok(Setup { edits, ..super::setup(&LESSON, &bodies, [1.15 * target.max(1.0), 0.8], settings) })
}

/// The first burn while the ship is nearer to Earth's orbit than to the target's, and then the second.
fn next_burn(model: &PointMasses, settings: &Settings) -> Option<f64> {
    let (transfer, radius) = (Transfer::of(settings), model.orbit_of(SHIP.into())?.position.length());
    Some(transfer.burns()[usize::from((radius - 1.0).abs() > (radius - transfer.target).abs())].abs())
}

fn draw(moment: &Moment<'_>, figure: &mut Figure) {
    let Transfer { target, .. } = Transfer::of(moment.settings);
    let place = |share: f64| {
        let way = DVec2::from_angle(share * TAU / 2.0);
        let radius = 2.0 * target / (target + 1.0 + (target - 1.0) * way.x);
        moment.pose.place((radius * way).extend(0.0))
    };
    figure.line(Pen::new(LineStyle::Dashed, 1.8, WHITE).faded(0.7), shares(90).map(place));
}

fn write(moment: &Moment<'_>, plot_panel: &mut PlotPanel) {
    let (transfer, units) = (Transfer::of(moment.settings), moment.model.setup.units);
    let [first, second] = transfer.burns().map(live);
    let theory = [
        "v^{2} = GM (2/r − 1/a)".to_owned(),
        format!("Δv_{{1}} = {first},  Δv_{{2}} = {second} {}", units.speed),
        format!("Transfer time π √(a^{{3}}/GM) = {} {}", live(transfer.duration()), units.time),
    ];
    plot_panel.push(Block::Equations(theory.into_iter().chain(plot_panel::selection(moment)).collect()));
    if let Some((ship, sun)) = moment.index_of(SHIP).zip(moment.sun) {
        let relative = |numbers: &[f64]| vector(numbers, ship).distance(vector(numbers, sun));
        let flown = moment.past(f64::MAX).into_iter().map(|past| [relative(past.x), relative(past.v)]);
        // The theory goes on a little beyond both ends, where the ship does not hide it.
        let radii = || shares(40).map(|share| transfer.target.powf(1.24 * share - 0.12));
        let curves = vec![
            Curve::new("ship", MINT, flown),
            Curve::theory(
                "vis-viva",
                WHITE,
                radii().map(|radius| [radius, transfer.speed(radius, transfer.axis())]),
            ),
            Curve::theory("circular", STEEL, radii().map(|radius| [radius, transfer.speed(radius, radius)])),
        ];
        plot_panel.push(
            Plot::new("vis_viva", Axis::new("r", units.length), Axis::new("Speed", units.speed), curves)
                .into(),
        );
    }
    plot_panel.push(plot_panel::distances(moment));
}
