//! The plots in hand.

use super::*;
use crate::view::plot_panel::{self, Plot};

impl Window {
    fn plot(&self, key: &str) -> Plot {
        plot_panel::plots(&self.0.state().frame.plot_panel).find(|plot| plot.key == key).unwrap().clone()
    }

    fn middle_of(&self, label: &str) -> Pos2 {
        self.0.get_by_role_and_label(Role::Figure, label).rect().center()
    }
}

#[test]
fn a_plot_is_read_off_thinned_enlarged_zoomed_made_logarithmic_and_saved() {
    let mut window =
        Window::open(Request::new("kepler", &[("planet_mass", "0"), ("look.caption", "My orbit")]));
    window.play(5.0);
    let (view, middle) = (window.view(), window.middle_of("Energy per unit mass"));
    window.0.hover_at(middle);
    window.settle();
    assert!(window.shows("E:  −0.5") && window.shows("Click to enlarge"));
    window.click("K curve");
    assert!(window.plot("energy").shown_curves().map(|curve| &curve.name).eq(["U", "E"]));

    window.drag(PointerButton::Primary, middle, middle);
    assert!(window.plot("energy").is_enlarged && window.shows("Back to the scene"));
    let middle = window.middle_of("Energy per unit mass");
    window.scroll(middle);
    let span = |window: &Window| window.plot("energy").x.limits.map(Option::unwrap);
    let [low, high] = span(&window);
    assert!(low > 0.0 && ((high - low) / window.time() - (-0.42f64).exp()).abs() < 0.01);
    window.drag(PointerButton::Primary, middle, middle + vec2(60.0, 0.0));
    assert!(
        span(&window)[0] < low
            && (span(&window)[1] - span(&window)[0] - (high - low)).abs() < 1e-5
            && window.view() == view
    );
    window.click("Log x");
    assert!(window.plot("energy").x.logarithmic && window.plot("energy").x.limits == [None; 2]);

    let folder = tempfile::tempdir().unwrap();
    window.click("Save…");
    window.type_path(&folder.path().join("a"));
    let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(
        svg.contains(">My orbit<")
            && svg.contains(">U<")
            && !svg.contains(">K<")
            && !svg.contains("r from Sun")
    );
    window.press(Key::Escape);
    assert!(!window.plot("energy").is_enlarged);
}

#[test]
fn measured_points_are_laid_over_the_rotation_curve_and_taken_away() {
    let (folder, mut window) =
        (tempfile::tempdir().unwrap(), Window::open(Request::new("dark-matter", &[("count", "3000")])));
    let path = folder.path().join("points.csv");
    std::fs::write(&path, "radius,speed,error\n5,180,9\n20,190,12\n").unwrap();
    window.activate("Open measured points…");
    window.type_path(&path);
    let measured = window.plot("rotation").curves.remove(0);
    assert!((measured.points[1][0] - 20.0).abs() < 1e-9 && (measured.errors[1] - 12.0).abs() < 1e-9);
    window.activate("Remove the measured points");
    assert_eq!(window.plot("rotation").shown_curves().count(), 2);
}
