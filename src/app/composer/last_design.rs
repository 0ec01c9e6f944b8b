//! The design that the user last worked on, which the composer opens with again after another scene.

use crate::app::worker::Status;
use crate::director::Request;
use crate::models::keys::OBJECTS;
use crate::scenes::custom;
use crate::view::storyboard::Storyboard;
use std::path::Path;

#[derive(Default)]
pub(in crate::app) struct LastDesign {
    /// The list of objects as text, and its storyboard.
    kept: Option<(String, Storyboard)>,
    is_resuming: bool,
}

/// Whether a request is for the `custom` scene itself, and not for a file of one.
pub(in crate::app) fn is_the_composer(request: &Request) -> bool {
    request.name == Path::new(custom::SCENE.name)
}

impl LastDesign {
    pub(in crate::app) fn note(&mut self, status: &Status, storyboard: &Storyboard) {
        if is_the_composer(&status.source.request) && status.playback.is_none() && !self.is_resuming {
            self.kept =
                status.asked.value(OBJECTS.spec.key).map(|list| (list.to_string(), storyboard.clone()));
        }
    }

    /// Adds the design to a request for the composer.
    pub(in crate::app) fn resume(&mut self, mut request: Request) -> Request {
        let kept = self.kept.as_ref().filter(|_| is_the_composer(&request));
        request.set.extend(kept.map(|(list, _)| (OBJECTS.spec.key.to_owned(), list.clone())));
        self.is_resuming = kept.is_some();
        request
    }

    /// The design's storyboard, if the source that has just opened is the design.
    pub(in crate::app) fn take_storyboard(&mut self) -> Option<Storyboard> {
        self.kept.clone().filter(|_| std::mem::take(&mut self.is_resuming)).map(|(_, storyboard)| storyboard)
    }
}
