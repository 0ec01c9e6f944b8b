//! The keyboard and screen readers.

use super::*;
use egui::accesskit::{Action, NodeId};
use egui_kittest::kittest::NodeT;
use std::collections::HashSet;

impl Window {
    /// All that can be clicked or take the focus, with the name that a screen reader would say.
    fn controls(&self) -> Vec<(NodeId, Role, String)> {
        let is_control = |data: &egui::accesskit::Node| {
            [Action::Focus, Action::Click].iter().any(|&action| data.supports_action(action))
                && !data.is_disabled()
        };
        let nodes = self.0.root().children_recursive().map(|node| node.accesskit_node());
        let controls = nodes
            .filter(|node| is_control(node.data()) && ![Role::Label, Role::ScrollBar].contains(&node.role()));
        controls.map(|node| (node.locate().0, node.role(), node.label().unwrap_or_default())).collect()
    }

    /// Checks that all controls have names, and that Tab reaches each and brings it into sight.
    fn check_controls(&mut self, place: &str) {
        let (controls, mut reached) = (self.controls(), HashSet::new());
        for _ in 0..controls.len() + 2 {
            self.0.key_press(Key::Tab);
            self.0.run_steps(3);
            let Some(id) = self.0.ctx.memory(|memory| memory.focused()) else { continue };
            let shown =
                self.0.ctx.read_response(id).unwrap().interact_rect.intersect(self.0.ctx.content_rect());
            reached.extend(shown.is_positive().then(|| id.accesskit_id()));
        }
        for (id, role, name) in controls {
            assert!(!name.trim().is_empty(), "a {role:?} in {place} has no name");
            assert!(reached.contains(&id), "Tab does not bring {name} into sight in {place}");
        }
    }

    fn check_each_section(&mut self, source: &str) {
        let is_fold = |node: &egui_kittest::Node<'_>| node.accesskit_node().toggled().is_some();
        let folds = self.0.query_all_by_role(Role::Button).filter(is_fold);
        let mut names: Vec<String> = folds.filter_map(|node| node.accesskit_node().label()).collect();
        self.check_controls(source);
        // The bodies of a lab are buttons that stay down too.
        let items: Vec<String> =
            self.0.state().worker_state.status().ui_hints.items.into_iter().map(|item| item.name).collect();
        names.retain(|name| !items.contains(name));
        assert!(names.len() >= 3, "{source}: {names:?}");
        for name in items.iter().take(1).chain(&names) {
            let Some(fold) = self.0.query_all_by_role_and_label(Role::Button, name).find(is_fold) else {
                continue;
            };
            fold.click_accesskit();
            self.settle();
            self.check_controls(&format!("{name} of {source}"));
        }
    }

    fn cramped(name: &str) -> Self {
        let has_count =
            crate::director::Source::open(Request::new(name, &[])).unwrap().settings.position("count");
        let count = [("count", if name.ends_with(".csv") { "3" } else { "10" })];
        let mut window = Self::open(Request::new(name, if has_count.is_some() { &count } else { &[] }));
        window.0.set_size(vec2(800.0, 600.0));
        window.settle();
        window
    }
}

#[test]
fn every_control_of_every_scene_has_a_name_and_is_reached_by_tab() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("stars.csv");
    std::fs::write(&table, "x,y,z,type\n1,2,3,gas\n4,5,6,star\n-1,0,2,star\n").unwrap();
    for name in crate::scenes::names().into_iter().chain(table.to_str()) {
        Window::cramped(name).check_each_section(name);
    }
}

#[test]
fn so_are_those_of_the_timeline_the_menu_and_the_toasts() {
    let mut window = Window::cramped("galaxy");
    for key in [Key::K, Key::T, Key::K, Key::S, Key::K, Key::A, Key::Num7] {
        window.press(key);
    }
    window.0.state_mut().interface.notify(Notice::Problem("It broke.".to_owned()));
    window.0.state_mut().offer = Some(vec!["Star cluster, at t = 1".to_owned()]);
    window.settle();
    window.check_controls("the timeline");

    let mut window = Window::cramped("galaxy");
    for key in [Key::Tab, Key::Enter] {
        window.press(key);
    }
    assert!(window.shows("Save the run"));
    window.check_controls("the menu");
}

#[test]
fn sliders_keyframes_and_tools_work_with_no_pointer() {
    let mut window = Window::open(Request::new("plummer", &[("count", "500")]));
    window.0.get_by_role_and_label(Role::Slider, "G").increment_accesskit();
    window.settle();
    assert_eq!(window.number("G"), 1.12);

    for key in [Key::K, Key::T, Key::K, Key::S, Key::K] {
        window.press(key);
    }
    let place = |window: &Window| window.0.get_by_label("Keyframe 2").rect().center().x;
    let before = place(&window);
    window.0.get_by_label("Keyframe 2").focus();
    window.settle();
    window.press(Key::ArrowLeft);
    assert!(place(&window) < before - 3.0);

    for key in [Key::Num7, Key::Enter, Key::B, Key::Enter] {
        window.press(key);
    }
    assert!(window.number("count") == 501.0 && window.shows("Wash off the paint"));
}

#[test]
fn arrows_scroll_the_gallery_and_a_presentation_answers_keys() {
    let mut window = Window::cramped("galaxy");
    window.press(Key::G);
    (0..6).for_each(|_| window.press(Key::ArrowDown));
    let card = window.0.ctx.read_response(window.0.ctx.memory(|memory| memory.focused()).unwrap()).unwrap();
    assert!(card.interact_rect == card.rect && window.0.get_by_label("Spiral galaxy").rect().bottom() < 0.0);

    let mut window = Window::cramped("kepler");
    window.press(Key::F5);
    window.0.key_press(Key::Num4);
    window.0.run_steps(3);
    assert!(window.shows("G = 1.25") && !window.shows("Record"));
    window.press(Key::Tab);
    assert!(window.shows("Record"));
}
