//! The actions of keys and buttons. The key handler, the tooltips and the shortcut sheet all read this table.

use super::keyframes::Edit;
use super::object_edit::ObjectEdit;
use super::tool::Tool;
use crate::view::touch::Projectile;
use egui::{Event, Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    PlayPause,
    Step,
    Restart,
    /// Moves along the timeline by this many seconds of screen time.
    Rewind(f64),
    TakeOver,
    Undo,
    Redo,
    /// Multiplies a parameter.
    Scale(&'static str, f64),
    Turn(f64, f64),
    Pan(f64, f64),
    Zoom(f64),
    Fit,
    Top,
    Side,
    Home,
    Orbit,
    Flight(Edit),
    /// Makes keyframes and titles of the events so far.
    Story,
    /// Flies along the figure's route.
    Ride,
    Record,
    RecordFlight,
    RecordFromStart,
    CancelFilm,
    Object(ObjectEdit),
    Picture,
    Timeline,
    Accuracy,
    /// Forks, or turns to the other side.
    Compare,
    /// Picks a tool up, or puts it down.
    Tool(Tool),
    Gallery,
    Open,
    OpenFolder,
    SaveBodies,
    SavePlots,
    SaveFigure,
    OpenMeasured,
    SaveRun,
    SaveScene,
    ResetAll,
    HidePanel,
    Present,
    Fullscreen,
    Shortcuts,
    Quit,
}

pub(super) struct Binding {
    pub(super) help: &'static str,
    /// The keys as the sheet shows them.
    pub(super) shown: &'static str,
    keys: &'static [(Modifiers, Key, Action)],
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = COMMAND.plus(SHIFT);
const MAC: bool = cfg!(target_os = "macos");

const fn bind(help: &'static str, shown: &'static str, keys: &'static [(Modifiers, Key, Action)]) -> Binding {
    Binding { help, shown, keys }
}

#[rustfmt::skip]
pub(super) const SECTIONS: [(&str, &[Binding]); 5] = [
    ("Camera", &[
        bind("Rotate", "Drag, or arrows", &[
            (PLAIN, Key::ArrowLeft, Action::Turn(-1.0, 0.0)), (PLAIN, Key::ArrowRight, Action::Turn(1.0, 0.0)),
            (PLAIN, Key::ArrowUp, Action::Turn(0.0, -1.0)), (PLAIN, Key::ArrowDown, Action::Turn(0.0, 1.0)),
        ]),
        bind("Pan", "Right-drag, Shift-drag, Shift+arrows", &[
            (SHIFT, Key::ArrowLeft, Action::Pan(-1.0, 0.0)), (SHIFT, Key::ArrowRight, Action::Pan(1.0, 0.0)),
            (SHIFT, Key::ArrowUp, Action::Pan(0.0, -1.0)), (SHIFT, Key::ArrowDown, Action::Pan(0.0, 1.0)),
        ]),
        bind("Zoom", "Scroll, pinch, + and -", &[
            (PLAIN, Key::Plus, Action::Zoom(1.0)), (PLAIN, Key::Equals, Action::Zoom(1.0)),
            (PLAIN, Key::Minus, Action::Zoom(-1.0)),
        ]),
        bind("Fit the bodies in view", "F", &[(PLAIN, Key::F, Action::Fit)]),
        bind("Look from the top", "T", &[(PLAIN, Key::T, Action::Top)]),
        bind("Look from the side", "S", &[(PLAIN, Key::S, Action::Side)]),
        bind("Back to the opening view", "Home", &[(PLAIN, Key::Home, Action::Home)]),
        bind("Free flight", "V, then W A S D Q E", &[(PLAIN, Key::V, Action::Tool(Tool::Fly))]),
        bind("Auto-orbit on or off", "O", &[(PLAIN, Key::O, Action::Orbit)]),
    ]),
    ("Simulation", &[
        bind("Play or pause", "Space", &[(PLAIN, Key::Space, Action::PlayPause)]),
        bind("Take one step", "Period", &[(PLAIN, Key::Period, Action::Step)]),
        bind("Start over", "Backspace", &[(PLAIN, Key::Backspace, Action::Restart)]),
        bind("Two seconds back or forward", "[ and ]", &[
            (PLAIN, Key::OpenBracket, Action::Rewind(2.0)), (PLAIN, Key::CloseBracket, Action::Rewind(-2.0)),
        ]),
        bind("Undo a change", if MAC { "Cmd+Z" } else { "Ctrl+Z" }, &[(COMMAND, Key::Z, Action::Undo)]),
        bind("Redo it", if MAC { "Shift+Cmd+Z" } else { "Ctrl+Shift+Z" }, &[
            (COMMAND_SHIFT, Key::Z, Action::Redo), (COMMAND, Key::Y, Action::Redo),
        ]),
        bind("Fewer or more masses", "1 and 2", &[
            (PLAIN, Key::Num1, Action::Scale("count", 0.5)), (PLAIN, Key::Num2, Action::Scale("count", 2.0)),
        ]),
        bind("Weaker or stronger G", "3 and 4", &[
            (PLAIN, Key::Num3, Action::Scale("G", 0.8)), (PLAIN, Key::Num4, Action::Scale("G", 1.25)),
        ]),
        bind("Slower or faster", "5 and 6", &[
            (PLAIN, Key::Num5, Action::Scale("speed", 0.5)), (PLAIN, Key::Num6, Action::Scale("speed", 2.0)),
        ]),
        bind("In a lab: select and move things", "Click and drag; with Shift, up and down", &[]),
        bind("Compare side by side; then, pick the other side", "C", &[(PLAIN, Key::C, Action::Compare)]),
        bind("Accuracy plots", "A", &[(PLAIN, Key::A, Action::Accuracy)]),
    ]),
    ("Tools", &[
        bind("Throw in a black hole, a cluster or a galaxy", "7, 8 and 9", &[
            (PLAIN, Key::Num7, Action::Tool(Tool::Throw(Projectile::Hole))),
            (PLAIN, Key::Num8, Action::Tool(Tool::Throw(Projectile::Cluster))),
            (PLAIN, Key::Num9, Action::Tool(Tool::Throw(Projectile::Galaxy))),
        ]),
        bind("Duplicate the selected object", if MAC { "Cmd+D" } else { "Ctrl+D" }, &[
            (COMMAND, Key::D, Action::Object(ObjectEdit::Duplicate)),
        ]),
        bind("Remove the selected object", "Delete", &[(PLAIN, Key::Delete, Action::Object(ObjectEdit::Delete))]),
        bind("Paint stars", "B", &[(PLAIN, Key::B, Action::Tool(Tool::Paint))]),
        bind("Show a star's orbit", "N", &[(PLAIN, Key::N, Action::Tool(Tool::Star))]),
        bind("Use the tool in the middle of the view", "Enter", &[]),
        bind("Put the tool down", "Esc", &[]),
    ]),
    ("Recording", &[
        bind("Record a video, or stop", "R", &[(PLAIN, Key::R, Action::Record)]),
        bind("Record the whole run from its start", "Shift+R", &[(SHIFT, Key::R, Action::RecordFromStart)]),
        bind("Save a picture", "P", &[(PLAIN, Key::P, Action::Picture)]),
        bind("Timeline: rewind and keyframes", "L", &[(PLAIN, Key::L, Action::Timeline)]),
        bind("Add this view as a keyframe", "K", &[(PLAIN, Key::K, Action::Flight(Edit::Add))]),
        bind("Add a keyframe that also holds this time", "J", &[(PLAIN, Key::J, Action::Flight(Edit::AddMoment))]),
        bind("Fly through the keyframes, or stop", "Shift+K; Esc stops too", &[(SHIFT, Key::K, Action::Flight(Edit::FlyOrStop))]),
        bind("Save the run", if MAC { "Cmd+S" } else { "Ctrl+S" }, &[(COMMAND, Key::S, Action::SaveRun)]),
        bind("Save the bodies", if MAC { "Cmd+E" } else { "Ctrl+E" }, &[(COMMAND, Key::E, Action::SaveBodies)]),
        bind("Save the settings as a scene", if MAC { "Shift+Cmd+S" } else { "Ctrl+Shift+S" }, &[
            (COMMAND_SHIFT, Key::S, Action::SaveScene),
        ]),
    ]),
    ("Window", &[
        bind("Gallery of scenes", "G", &[(PLAIN, Key::G, Action::Gallery)]),
        bind("Open a file", if MAC { "Cmd+O" } else { "Ctrl+O" }, &[(COMMAND, Key::O, Action::Open)]),
        bind("Open a folder of snapshots", if MAC { "Shift+Cmd+O" } else { "Ctrl+Shift+O" }, &[
            (COMMAND_SHIFT, Key::O, Action::OpenFolder),
        ]),
        bind("Reset every setting and start over", "Shift+Backspace", &[(SHIFT, Key::Backspace, Action::ResetAll)]),
        bind("Go to a control, use it, and leave it", "Tab; Space or arrows; Esc", &[]),
        bind("Hide or show the panel", "H", &[(PLAIN, Key::H, Action::HidePanel)]),
        bind("Presentation mode, for a projector", "F5", &[(PLAIN, Key::F5, Action::Present)]),
        bind("Fullscreen", "F11", &[(PLAIN, Key::F11, Action::Fullscreen)]),
        bind("Keyboard shortcuts", "? or F1", &[
            (PLAIN, Key::Questionmark, Action::Shortcuts), (PLAIN, Key::F1, Action::Shortcuts),
        ]),
        bind("Quit", if MAC { "Cmd+Q" } else { "Ctrl+Q" }, &[(COMMAND, Key::Q, Action::Quit)]),
    ]),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    SECTIONS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Action {
    pub(super) fn tooltip(self) -> String {
        let help = match self {
            Self::SavePlots => "Write the points of all plots that are open.",
            Self::SaveFigure => {
                "Save the plots, or the enlarged one, as SVG or PNG. The caption is their title."
            }
            Self::OpenMeasured => {
                "Lay a table of radius (kpc), speed and error (km/s) over the rotation curve."
            }
            Self::RecordFlight => "Record the flight from its start to its end.",
            Self::Flight(Edit::Turntable) => {
                "Fly once around the scene. This replaces the keyframes. Record then makes a video of just that."
            }
            Self::Flight(Edit::FlyThrough) => {
                "Dive through the scene. This replaces the keyframes. Record then makes a video of just that."
            }
            Self::Ride => {
                "Ride the curve. This replaces the keyframes. Record during the ride makes a video of all of it."
            }
            Self::Story => {
                "Make keyframes and titles of what has happened so far. This replaces the present ones, and can be undone."
            }
            Self::Flight(Edit::Circle) => {
                "Orbit the scene slowly from this keyframe on. This replaces the later keyframes."
            }
            Self::Flight(Edit::AddTitle) => "Add a title at this place in the video.",
            Self::CancelFilm => "Stop, and keep no file.",
            Self::Flight(Edit::Update) => "Give the selected keyframe the present view.",
            Self::Flight(Edit::Remove) => "Remove the selected keyframe or title.",
            Self::Flight(Edit::Even) => "Forget the times that keyframes were dragged to.",
            Self::Flight(Edit::Clear) => "Remove all keyframes and titles. It can be undone.",
            _ => "",
        };
        let binding = bindings().find(|binding| binding.keys.iter().any(|key| key.2 == self));
        binding.map_or(help.to_owned(), |binding| format!("{} ({})", binding.help, binding.shown))
    }

    /// Takes this frame's key presses. A control that has the focus, or a sheet, keeps the keys it may need.
    pub(super) fn pressed(context: &egui::Context) -> Vec<Self> {
        let typing = context.text_edit_focused();
        let focused =
            context.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some());
        let free = |modifiers: Modifiers, key: Key| match key {
            Key::F1 | Key::F5 | Key::F11 => true,
            Key::Space | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown => !focused,
            Key::Z | Key::Y => !typing,
            _ => modifiers.command || !typing,
        };
        let mut keys: Vec<&(Modifiers, Key, Self)> = bindings().flat_map(|binding| binding.keys).collect();
        // egui ignores an extra Shift, since some layouts need it to type + or ?.
        keys.sort_by_key(|(modifiers, ..)| (!modifiers.shift, modifiers.is_none()));
        // A key that is held must not make one file or keyframe after another.
        let is_held = |event: &Event| {
            matches!(
                event,
                Event::Key { key: Key::R | Key::P | Key::J | Key::K | Key::C | Key::G, repeat: true, .. }
            )
        };
        context.input_mut(|input| input.events.retain(|event| !is_held(event)));
        let mut actions = Vec::new();
        for &(modifiers, key, action) in keys.into_iter().filter(|key| free(key.0, key.1)) {
            let presses = context.input_mut(|input| input.count_and_consume_key(modifiers, key));
            match action {
                _ if presses == 0 => {}
                // Presses within one frame all start from the same value.
                Self::Scale(key, factor) => actions.push(Self::Scale(key, factor.powi(presses as i32))),
                _ => actions.extend(std::iter::repeat_n(action, presses)),
            }
        }
        actions
    }
}
