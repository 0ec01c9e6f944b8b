//! The way from a drawn picture to a file: read back one frame late, then blended and encoded on
//! another thread, behind a short queue.

use super::shutter::Shutter;
use super::{EncodeSettings, Picture, ReadBack, Supersampling};
use crate::base::error::{Error, Result};
use crate::gpu::Gpu;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread::JoinHandle;

/// How many pictures may wait for the encoder.
const QUEUE: usize = 2;

/// Work for the encoder's thread. Each job has the scene file to embed, for the formats that keep it there.
enum Job {
    Add(Picture, String),
    Finish(String),
}

/// Encodes pictures on another thread. If it is dropped before it is closed, a video leaves no file.
pub(crate) struct EncodePipeline {
    read_back: ReadBack,
    /// The recipe of the picture that is being read back.
    waiting: Option<String>,
    spares: Receiver<Picture>,
    jobs: SyncSender<Job>,
    /// The encoding thread. It is declared after `jobs`, so that it has been told to stop before a drop waits
    /// for it.
    encoding: PendingEncode,
}

/// A file that is being finished. Dropping this waits for that.
pub(crate) struct PendingEncode(Option<JoinHandle<Result<()>>>);

impl PendingEncode {
    pub(crate) fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub(crate) fn wait(&mut self) -> Result<()> {
        let bug =
            || Err(Error::failure("the encoder stopped because of a bug; please report any message above"));
        self.0.take().and_then(|thread| thread.join().ok()).unwrap_or_else(bug)
    }
}

impl Drop for PendingEncode {
    fn drop(&mut self) {
        let _ = self.wait();
    }
}

fn encode(
    plan: &EncodeSettings,
    sampling: Supersampling,
    jobs: &Receiver<Job>,
    spares: &Sender<Picture>,
) -> Result<()> {
    let failed = |cause| Error::writing(&plan.path, &cause);
    let (mut encoder, mut shutter) = (plan.start().map_err(failed)?, Shutter::new(sampling));
    for job in jobs {
        match job {
            Job::Add(picture, recipe) => {
                shutter
                    .expose(&picture)
                    .map_or(Ok(()), |whole| encoder.add(whole, &recipe))
                    .map_err(failed)?;
                let _ = spares.send(picture);
            }
            Job::Finish(recipe) => return encoder.finish(&recipe).map_err(failed),
        }
    }
    Ok(())
}

impl EncodePipeline {
    pub(crate) fn new(plan: EncodeSettings, sampling: Supersampling) -> Self {
        let ((jobs, inbox), (outbox, spares)) = (mpsc::sync_channel(QUEUE), mpsc::channel());
        let read_back = ReadBack::new(sampling.drawn_size(plan.size));
        let thread = std::thread::spawn(move || encode(&plan, sampling, &inbox, &outbox));
        Self { read_back, waiting: None, spares, jobs, encoding: PendingEncode(Some(thread)) }
    }

    /// Takes what has been drawn on `picture`. It waits while the encoder is behind.
    pub(crate) fn add(&mut self, gpu: &Gpu, picture: &wgpu::TextureView, recipe: String) -> Result<()> {
        self.read_back.request(gpu, picture);
        self.waiting.replace(recipe).map_or(Ok(()), |earlier| self.pass_on(gpu, earlier))
    }

    pub(crate) fn close(mut self, gpu: &Gpu, recipe: String) -> Result<PendingEncode> {
        self.waiting.take().map_or(Ok(()), |last| self.pass_on(gpu, last))?;
        self.send(Job::Finish(recipe))?;
        Ok(self.encoding)
    }

    fn pass_on(&mut self, gpu: &Gpu, recipe: String) -> Result<()> {
        let mut picture = self.spares.try_recv().unwrap_or_default();
        self.read_back.collect(gpu, &mut picture)?;
        self.send(Job::Add(picture, recipe))
    }

    fn send(&mut self, job: Job) -> Result<()> {
        // The thread only stops listening when it has failed.
        self.jobs.send(job).or_else(|_| self.encoding.wait())
    }
}
