//! One frame of the window: it takes what the worker has, shows it, and passes on what the user did.

use super::bookmark::Place;
use super::detail::Cost;
use super::in_flight::InFlight;
use super::intent::WindowRequest;
use super::interface::FrameInputs;
use super::recorder::{Options, WindowCapture};
use super::worker::WorkerRequest;
use super::{App, pointer};
use crate::base::error::Result;
use crate::render;
use crate::view::look::Look;
use std::path::Path;
use std::time::{Duration, Instant};

/// Draws a frame, and returns any request that the user made of the window in it.
pub(super) fn frame(app: &mut App) -> Result<Option<WindowRequest>> {
    app.next_frame = None;
    // The worker waits until its frame is taken, so a window that cannot be seen costs nothing.
    let Some(screen) = app.screen.as_mut().filter(|screen| screen.is_visible()) else { return Ok(None) };
    app.last_frame = Instant::now();
    let shared = screen.gpu.clone();
    let _turn = shared.turn();
    app.in_flight
        .take()
        .map_or(Ok(()), |last| last.settle(&screen.gpu).map(|cost| app.detail.adapt(cost)))?;
    let start = Instant::now();
    if app.worker.receive()? {
        app.prepared_with = None;
    }
    app.worker.notices().for_each(|notice| app.interface.notify(notice));
    let (footage, still) = app.worker.take_footage();
    let footage = footage.filter(|footage| app.recorder.owns(footage));
    let (status, frame) = app.worker.latest();
    let (canvas_size, recording) = (screen.canvas_size(), app.recorder.recording_status());
    let frame_inputs = FrameInputs {
        status,
        frame,
        canvas_size,
        recording,
        captured: footage.is_some(),
        film: app.recorder.film_status(),
        monitor: app.recorder.monitor().map(|picture| screen.canvas.inset(&screen.gpu, picture)),
        finishing: app.recorder.is_finishing(),
        offer: app.bookmarks.offer(),
    };

    let mut reply = None;
    let mut output =
        app.context.run_ui(screen.input(), |ui| reply = Some(app.interface.show(ui, &frame_inputs)));
    let Some(mut reply) = reply else { return Ok(None) };
    let title = recording.map(|rolling| format!("Recording {} - ", rolling.clock())).unwrap_or_default();
    screen.execute(&mut output, &(title + &status.source.title()));

    let (gpu, canvas) = (&screen.gpu, &mut screen.canvas);
    canvas.is_light = Look::of(&status.settings).is_light;
    footage.iter().for_each(|footage| app.recorder.draw(gpu, footage, frame, reply.camera));
    // A first launch must compile the scene's shaders, so the panel is shown before that. It
    // takes egui one pass to measure it.
    let starting = app.context.cumulative_frame_nr() <= 2;
    let (is_at_rest, may_shrink) =
        (status.paused && !reply.moving, render::gains_from_fewer_pixels(gpu, frame));
    let resolution =
        if is_at_rest || !may_shrink || recording.is_some() { 1.0 } else { app.detail.resolution() };
    let scene = (!starting && frame_inputs.monitor.is_none())
        .then(|| (reply.view, Look::of(&status.settings), resolution));
    let is_new = std::mem::replace(&mut app.prepared_with, scene) != scene;
    match scene {
        Some((view, look, resolution)) if is_new => {
            let prepare = || canvas.prepare_at(gpu, frame, &view, &look, resolution);
            let cost = Cost {
                time: Duration::ZERO,
                stars: frame.stars.star_count(),
                may_shrink,
                is_at_rest,
                is_software: gpu.is_software(),
            };
            app.in_flight =
                Some(InFlight::start(gpu, cost, prepare)?).filter(|_| recording.is_none() && still.is_none());
        }
        Some(_) => {}
        None => canvas.blank(gpu, canvas_size),
    }
    // At rest, only the next frame can learn what this one cost, and ask for more stars.
    if starting || app.worker.is_moving() || (is_at_rest && app.in_flight.is_some()) {
        app.context.request_repaint();
    }
    canvas.compose(gpu, Some((&app.context, output)));
    if let Some(footage) = footage {
        let window = WindowCapture { picture: canvas.texture(), pointer: pointer::as_shown(&app.context) };
        if footage.ends {
            app.context.request_repaint();
        }
        let goes_on = app.recorder.keep(gpu, footage, &reply.camera, &window);
        reply.requests.extend((!goes_on).then_some(WorkerRequest::StopRecording));
    }
    gpu.check()?;

    let (source, options) = (&status.source.request.name, Options::of(&app.interface.preferences));
    let mut outcome = still.map_or(Ok(()), |still| {
        app.recorder.save_picture(gpu, still, (frame, reply.camera), (options, canvas_size), source)
    });
    // A window that has only been opened must not hide the offer of one that was worked in.
    let is_untouched = app.bookmarks.offer().is_some() && status.opening == 0 && status.marks.is_empty();
    if !is_untouched && !status.is_on_its_way() {
        let (storyboard, take) = (app.interface.storyboard().clone(), app.recorder.take_path());
        app.bookmarks.note(Place { camera: reply.camera, storyboard, take });
    }
    match reply.window_request {
        Some(WindowRequest::Record(options)) => {
            let started = app.recorder.start(gpu, (options, canvas_size), source, reply.titles);
            outcome = outcome.and(started.map(|command| reply.requests.push(command)));
        }
        Some(WindowRequest::Restore) => {
            reply.requests.extend(app.bookmarks.accept().map(WorkerRequest::Restore))
        }
        Some(WindowRequest::CancelFilm) => {
            app.recorder.cancel_film();
            app.context.request_repaint();
        }
        Some(WindowRequest::StartAfresh) => app.bookmarks.decline(),
        Some(WindowRequest::Quit) | None => {}
    }
    if let Some(file) = reply.film {
        let name = if file.playlist.clips.is_empty() { source } else { Path::new("playlist") };
        outcome = outcome.and(app.recorder.start_film(gpu, (options, canvas_size), name, file));
        app.context.request_repaint();
    }
    outcome.unwrap_or_else(|error| app.interface.notify(error.into()));
    let shortest = screen.least_frame_time(status);
    if !screen.present()? {
        app.want_frame(Duration::from_millis(100));
    }
    let drawing = start.elapsed();
    app.worker.pace(app.detail.max_stars(), drawing, drawing.max(shortest));
    reply.requests.into_iter().for_each(|command| app.worker.send(command));
    app.interface.preferences.save_if_settled();
    Ok(reply.window_request)
}
