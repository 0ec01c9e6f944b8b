//! The cards for opening a file: its progress, the meaning of its columns, its units, and a subsample of one
//! too large.

use super::widgets;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::app::worker::{LoadStatus, Status};
use crate::base::error::{Error, Remedy};
use crate::base::params::Value;
use crate::base::text;
use crate::director::Request;
use crate::io::{check_columns, column_names};
use crate::scenes::data::{COLUMNS, STRIDE, UNITS};
use egui::{Align2, Area, ComboBox, Context, Grid, Id, Key, Order, Rect, RichText, ScrollArea, Ui, vec2};

/// A file that opens within this many seconds shows no progress card.
const CARD_DELAY: f64 = 0.25;
const SKIPPED: &str = "_";
const MOST_COLUMNS: usize = 60;
const LONGEST_FIELD: usize = 12;

fn card(context: &Context, stage: Rect, name: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let area =
        Area::new(Id::unique(name)).pivot(Align2::CENTER_TOP).fixed_pos(stage.center_top() + vec2(0.0, 14.0));
    area.order(Order::Foreground).show(context, |ui| {
        theme::card().fill(theme::SURFACE).inner_margin(14.0).show(ui, |ui| {
            ui.set_width(width.min(stage.width() - 56.0).max(120.0));
            contents(ui);
        });
    });
}

fn is_escaped(ui: &Ui) -> bool {
    ui.input(|input| input.key_pressed(Key::Escape))
}

#[derive(Default)]
pub(in crate::app) struct OpeningCards {
    /// When the present load began.
    since: Option<f64>,
    question: Option<Question>,
}

struct Question {
    request: Request,
    title: String,
    about: String,
    subject: Subject,
}

enum Subject {
    /// The first rows, the name of each column, and the names in force.
    Columns(Vec<Vec<String>>, Vec<&'static str>, String),
    Stride(u64),
    /// Each system's key and description, and the one that is selected.
    Units(Vec<(&'static str, String)>, usize),
}

fn columns(preview: &[Vec<String>], known: &str) -> Subject {
    let width = preview.iter().map(Vec::len).max().unwrap_or(0).min(MOST_COLUMNS);
    let name = |own: &str| column_names().find(|&name| name == own).unwrap_or(SKIPPED);
    let names = known.split(',').map(name).chain(std::iter::repeat(SKIPPED)).take(width).collect();
    Subject::Columns(preview.to_vec(), names, known.to_owned())
}

impl OpeningCards {
    pub(in crate::app) fn is_shown(&self) -> bool {
        self.since.is_some() || self.question.is_some()
    }

    /// Asks for the units of the source that is open, if they are in doubt. Otherwise it shows the columns, if
    /// they were guessed or the user `asks`.
    pub(in crate::app) fn review(&mut self, status: &Status, asks: bool) {
        if let Some(doubt) =
            status.source.check_runnable().err().filter(|error| error.remedy().is_some() && !asks)
        {
            return self.offer(status.source.request.clone(), &doubt);
        }
        let about = status.source.data().map(|data| &data.about).filter(|about| asks || about.is_guessed);
        self.question = about.filter(|about| !about.preview.is_empty()).map(|about| Question {
            request: status.source.request.clone(),
            title: "Are these the right columns?".to_owned(),
            about: if about.is_guessed {
                "No header names them, so this is a guess from the numbers."
            } else {
                ""
            }
            .to_owned(),
            subject: columns(&about.preview, about.columns.as_deref().unwrap_or_default()),
        });
    }

    pub(in crate::app) fn offer(&mut self, request: Request, error: &Error) {
        let (name, message) = (request.name.file_name().unwrap_or_default().display(), error.to_string());
        // The rest of the message is advice for the command line, so it is left out.
        let cause = message
            .split("; ")
            .next()
            .and_then(|cause| cause.rsplit(": ").next())
            .map(text::title)
            .unwrap_or_default();
        let (title, subject) = match error.remedy() {
            Some(Remedy::Columns(preview)) => {
                (format!("What are the columns of {name}?"), columns(preview, ""))
            }
            Some(&Remedy::Stride(stride)) => {
                (format!("{name} is too large to open whole"), Subject::Stride(stride))
            }
            Some(Remedy::Units(systems)) => {
                (format!("What are the units of {name}?"), Subject::Units(systems.clone(), 0))
            }
            _ => return,
        };
        self.question = Some(Question { request, title, about: cause + ".", subject });
    }

    pub(in crate::app) fn show(
        &mut self,
        context: &Context,
        stage: Rect,
        status: &Status,
        intents: &mut Vec<Intent>,
    ) {
        let now = context.input(|input| input.time);
        self.since = self.since.or(Some(now)).filter(|_| status.loading);
        if status.loading || status.is_awaited {
            context.request_repaint_after_secs(0.1);
        }
        if let Some(since) = self.since {
            if now - since > CARD_DELAY {
                card(context, stage, "loading", 360.0, |ui| loading(ui, status));
            }
        } else if let LoadStatus { task: Some((title, since)), share, .. } = status.loader.progress()
            && since.elapsed().as_secs_f64() > CARD_DELAY
        {
            card(context, stage, "task", 360.0, |ui| {
                ui.label(RichText::new(title).size(16.0));
                progress_bar(ui, share);
            });
        } else if let Some(question) = &mut self.question {
            let width = match &question.subject {
                Subject::Columns(_, names, _) => 88.0 * names.len() as f32,
                Subject::Units(..) => 480.0,
                Subject::Stride(_) => 0.0,
            };
            let mut is_done = false;
            card(context, stage, "question", width.max(380.0), |ui| is_done = question.ask(ui, intents));
            self.question.take_if(|_| is_done);
        }
    }
}

fn progress_bar(ui: &mut Ui, share: f64) {
    ui.add(egui::ProgressBar::new(share as f32).desired_height(6.0).fill(theme::ACCENT));
}

fn loading(ui: &mut Ui, status: &Status) {
    let LoadStatus { name, share, waiting, .. } = status.loader.progress();
    let title = match waiting {
        Some(_) => format!("Waiting for a snapshot in {name}"),
        None if share >= 1.0 => format!("Setting up {name}"),
        None => format!("Opening {name}"),
    };
    ui.add(egui::Label::new(RichText::new(title).size(16.0)).truncate());
    match waiting {
        Some(reason) => drop(ui.label(theme::faint(reason))),
        None => progress_bar(ui, share),
    }
    if ui.button("Cancel").clicked() || is_escaped(ui) {
        status.loader.cancel();
    }
}

impl Question {
    /// Shows the question. Returns whether it was answered.
    fn ask(&mut self, ui: &mut Ui, intents: &mut Vec<Intent>) -> bool {
        ui.label(RichText::new(&self.title).size(16.0));
        ui.label(theme::faint(&self.about));
        let (offer, key, value, flaw) = match &mut self.subject {
            Subject::Stride(stride) => (
                format!("Open one body in {}", text::grouped(*stride)),
                STRIDE.spec.key,
                Some(Value::Whole(*stride)),
                None,
            ),
            Subject::Units(systems, chosen) => {
                ui.add_space(4.0);
                for (index, (_, description)) in systems.iter().enumerate() {
                    ui.radio_value(chosen, index, text::title(&description[..1]) + &description[1..]);
                }
                ("Open in these".to_owned(), UNITS.spec.key, Some(Value::Choice(systems[*chosen].0)), None)
            }
            Subject::Columns(preview, names, known) => {
                table(ui, preview, names);
                let list = names
                    [..names.iter().rposition(|&name| name != SKIPPED).map_or(0, |last| last + 1)]
                    .join(",");
                let (flaw, is_new) = (check_columns(&list).err(), list != *known || list.is_empty());
                let offer = if is_new { "Open with these" } else { "That's right" };
                (offer.to_owned(), COLUMNS.spec.key, is_new.then_some(Value::Text(list)), flaw)
            }
        };
        ui.add_space(4.0);
        let buttons = ui.horizontal(|ui| {
            let accepts =
                ui.add_enabled(flaw.is_none(), egui::Button::new(offer).fill(theme::SELECTED)).clicked();
            let declines = value.is_some() && ui.button("Cancel").clicked();
            flaw.map(|flaw| ui.label(theme::faint(flaw.to_string()).color(theme::WARM)));
            intents.extend(
                value.filter(|_| accepts).map(|value| Intent::Open(self.request.reading_with(key, &value))),
            );
            accepts || declines
        });
        buttons.inner || is_escaped(ui)
    }
}

fn table(ui: &mut Ui, preview: &[Vec<String>], names: &mut [&'static str]) {
    let shown = |name: &'static str| if name == SKIPPED { "skip" } else { name };
    ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("preview").min_col_width(80.0).spacing(vec2(8.0, 2.0)).show(ui, |ui| {
            for (column, chosen) in names.iter_mut().enumerate() {
                let list = ComboBox::from_id_salt(column)
                    .width(78.0)
                    .height(420.0)
                    .selected_text(shown(chosen))
                    .show_ui(ui, |ui| {
                        column_names().for_each(|name| drop(ui.selectable_value(chosen, name, shown(name))));
                    });
                widgets::name_combo_box(&list.response, &format!("Column {}", column + 1), shown(chosen));
            }
            ui.end_row();
            for row in preview {
                for (field, &name) in row.iter().zip(&*names) {
                    let short = field
                        .parse()
                        .ok()
                        .filter(|_| field.len() > LONGEST_FIELD)
                        .map(|number| text::brief(number, 5));
                    let field = short.unwrap_or_else(|| field.chars().take(LONGEST_FIELD).collect());
                    ui.label(RichText::new(field).size(12.5).color(if name == SKIPPED {
                        theme::FAINT
                    } else {
                        theme::TEXT
                    }));
                }
                ui.end_row();
            }
        });
        ui.add_space(8.0);
    });
}
