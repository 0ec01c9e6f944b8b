//! The spline as a figure.

use super::params::{CONSTRUCTION, CURVATURE, MOVE_BALL, PLACE};
use super::{BezierLab, Spot};
use crate::base::color::Srgb;
use crate::base::params::Settings;
use crate::models::scenery::{self, BLUE, CORAL, CYAN, GOLD, MINT, ORANGE, PINK, STEEL, VIOLET, shares};
use crate::view::figure::{Figure, Finish, Handle, LineStyle, Pen, Size, Tag};
use crate::view::frame::Frame;
use crate::view::look::SELECTED;
use glam::DVec3;

/// The colors of the current segment's four control points, and of their weights.
pub(super) const COLORS: [Srgb; 4] = [CORAL, GOLD, MINT, BLUE];
const CURVE: Srgb = [205, 216, 240];
/// The beads on a segment, and the most points that the whole curve is drawn through.
const BEADS: usize = 12;
const MOST_POINTS: usize = 40_000;
/// The arrow for the mean speed, and the largest circle, in home radii.
const ARROW: f64 = 0.55;
const WIDEST_CIRCLE: f64 = 30.0;

pub(super) fn name_of(index: usize) -> String {
    format!("P{index}")
}

pub(super) fn color_of(index: usize, segment: usize) -> Srgb {
    index.checked_sub(3 * segment).and_then(|within| COLORS.get(within)).copied().unwrap_or(STEEL)
}

pub(super) fn draw(lab: &BezierLab, spot: Spot, direction: f64, settings: &Settings, frame: &mut Frame) {
    let (course, (center, home, floor), ball) = (&lab.course, lab.home, lab.course.place(spot));
    frame.stage(center, home);
    frame.center_of_mass = ball;
    frame.radius = course.points.iter().map(|point| 1.1 * point.distance(center)).fold(0.5 * home, f64::max);

    let figure = &mut frame.figure;
    scenery::floor(figure, center.with_z(floor), 1.6 * home, settings);
    let parts = (160 * course.segments()).min(MOST_POINTS);
    let curve = shares(parts).map(|share| course.place(course.at_parameter(share)));
    figure.line(
        Pen::new(LineStyle::Ruling, 5.0, [0; 3]).faded(0.5),
        curve.clone().map(|point| point.with_z(floor)),
    );
    figure.line(Pen::new(LineStyle::Tube, 5.0, CURVE), curve);
    for share in shares((BEADS * course.segments()).min(10 * BEADS)) {
        figure.ball(course.place(course.spot(share)), Size::Screen(5.6), CURVE, Finish::Glossy);
    }
    // Evenly spaced, for the camera to ride along.
    let stops = shares((16 * course.segments()).min(160));
    figure
        .route
        .extend(stops.map(|share| DVec3::from(course.spline.at_distance(share * course.spline.length()))));

    control_points(lab, spot.segment, settings.get(&SELECTED), figure);
    if settings.get(&CONSTRUCTION) {
        construction(lab, spot, figure);
    }
    if settings.get(&CURVATURE) {
        tangent_and_circle(lab, spot, direction, figure);
    }
    scenery::shadow(figure, ball, 0.04 * home, floor);
    figure.ball(ball, Size::Screen(14.0), [255, 236, 200], Finish::Shining);
    figure.halo(ball, Size::Screen(70.0), [255, 214, 150], 0.8);
    figure.handles.push(Handle::at(ball, Size::Screen(14.0), MOVE_BALL.key));
}

fn control_points(lab: &BezierLab, segment: usize, selected: u64, figure: &mut Figure) {
    let (points, floor) = (&lab.course.points, lab.home.2);
    figure.line(Pen::new(LineStyle::Dashed, 1.8, STEEL), points.iter().copied());
    for (index, &position) in points.iter().enumerate() {
        let (color, id) = (color_of(index, segment), index as u32 + 1);
        let size = Size::Screen(if index % 3 == 0 { 13.0 } else { 11.0 });
        figure.ball(position, size, color, Finish::Glossy);
        figure.fading_line(
            Pen::new(LineStyle::Plain, 1.2, color).faded(0.55),
            [(position, 1.0), (position.with_z(floor), 0.4)],
        );
        scenery::shadow(figure, position, 0.03 * lab.home.1, floor);
        figure.tags.push(Tag {
            text: name_of(index),
            position,
            clearance: size,
            color,
            ringed: selected == u64::from(id),
        });
        figure.handles.push(Handle {
            item: Some(id),
            normal: Some(DVec3::Z),
            ..Handle::at(position, size, PLACE.key)
        });
    }
}

/// De Casteljau's: three points from four, and two from those. The ball is the one from the two.
fn construction(lab: &BezierLab, spot: Spot, figure: &mut Figure) {
    let mut points = lab.course.points[3 * spot.segment..][..4].to_vec();
    for color in [VIOLET, PINK] {
        points = points.array_windows().map(|[from, to]| from.lerp(*to, spot.t)).collect();
        figure.line(Pen::new(LineStyle::Plain, 2.4, color), points.iter().copied());
        points.iter().for_each(|&point| figure.ball(point, Size::Screen(6.5), color, Finish::Glossy));
    }
}

fn tangent_and_circle(lab: &BezierLab, spot: Spot, direction: f64, figure: &mut Figure) {
    let (course, home, ball) = (&lab.course, lab.home.1, lab.course.place(spot));
    let velocity = direction * course.velocity(spot);
    let tip = ball + velocity * (ARROW * home * course.duration / course.spline.length());
    figure.line(Pen::new(LineStyle::Arrow, 5.5, ORANGE), [ball, tip]);
    let Some(bend) = course.bend(spot).filter(|bend| bend.length() * WIDEST_CIRCLE * home > 1.0) else {
        return;
    };
    let (inward, pen) = (bend / bend.length_squared(), Pen::new(LineStyle::Plain, 1.6, CYAN).faded(0.75));
    let circle = scenery::circle(ball + inward, -inward, velocity.normalize_or_zero() * inward.length(), 360);
    // A large osculating circle fades with distance, so that it does not dominate the picture.
    let fading = |point: DVec3| (point, (1.0 - point.distance(ball) / (2.2 * home)).max(0.0) as f32);
    figure.fading_line(pen, circle.map(fading));
    figure.fading_line(
        Pen { line_style: LineStyle::Dashed, ..pen },
        shares(30).map(|share| fading(ball + share * inward)),
    );
    if inward.length() < 1.5 * home {
        figure.ball(ball + inward, Size::Screen(4.0), CYAN, Finish::Glossy);
        figure.tag("1/κ", ball + inward / 2.0, Size::Screen(2.0), CYAN);
    }
}
