//! Running kernels in slices. While the adapter works on one, the next is ready behind it, and never
//! more than that, so drawing gets its turn and no watchdog is woken.

use super::{Device, Kernel};
use crate::base::error::{Error, Result};
use bytemuck::Pod;
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use wgpu::{BindingResource, Buffer, BufferSlice, BufferUsages, CommandEncoder, SubmissionIndex};

/// The bytes reserved for one dispatch's arguments, and the most dispatches in a slice.
const JOB_BYTES: usize = 4096;
/// Every adapter can bind a uniform buffer at multiples of this.
const JOB_ALIGNMENT: usize = 256;
const MOST_JOBS: usize = 128;
/// The cost of starting a dispatch, as a share of a slice.
const OVERHEAD: f64 = 0.1 / MOST_JOBS as f64;
/// How long another thread may take to run the callback of a read that has finished.
const DELIVERY: Duration = Duration::from_secs(20);

pub(crate) struct Work {
    pub(crate) device: Arc<Device>,
    jobs: Buffer,
    /// The slice that is being written.
    encoder: Option<CommandEncoder>,
    job_bytes: Vec<u8>,
    job_count: usize,
    cost: f64,
    /// The last submission, with its cost.
    submitted: Option<(SubmissionIndex, f64)>,
    /// The number of submissions so far.
    slices: u64,
}

/// A read-back from the GPU that has been requested but not collected.
pub(crate) struct PendingRead {
    buffer: Buffer,
    slice: Option<SubmissionIndex>,
    slice_number: u64,
    /// The lock is only there so that its owner may be shared.
    arrival: Mutex<mpsc::Receiver<bool>>,
}

impl Work {
    pub(crate) fn new(device: Arc<Device>) -> Result<Self> {
        device.check()?;
        let jobs = device.buffer::<[u8; JOB_BYTES]>("jobs", MOST_JOBS)?;
        Ok(Self {
            device,
            jobs,
            encoder: None,
            job_bytes: Vec::new(),
            job_count: 0,
            cost: 0.0,
            submitted: None,
            slices: 0,
        })
    }

    fn encoder(&mut self) -> &mut CommandEncoder {
        self.encoder.get_or_insert_with(|| self.device.gpu.encoder())
    }

    /// Runs a kernel over a number of items. The `buffers` are its bindings from 1 on.
    pub(crate) fn run(
        &mut self,
        kernel: &Kernel,
        job: impl Pod,
        buffers: &[&Buffer],
        items: usize,
    ) -> Result<()> {
        self.run_groups(kernel, bytemuck::bytes_of(&job), buffers, 0..items.div_ceil(kernel.items))
    }

    pub(crate) fn run_groups(
        &mut self,
        kernel: &Kernel,
        job: &[u8],
        buffers: &[&Buffer],
        mut groups: Range<usize>,
    ) -> Result<()> {
        let (pipeline, gpu) = (self.device.pipeline(kernel)?, self.device.gpu.clone());
        let most = gpu.device.limits().max_compute_workgroups_per_dimension as usize;
        let each = kernel.cost * kernel.items as f64;
        while !groups.is_empty() {
            let budget = self.device.pacer.lock().budget();
            // Equal parts, since a small last one would leave most of the adapter idle.
            let parts = (groups.len() as f64 * each / budget).round().max(1.0) as usize;
            let count = groups.len().div_ceil(parts).min(most);
            let offset = self.job_bytes.len();
            self.job_bytes.extend(bytemuck::bytes_of(&[groups.start as u32, 0, 0, 0]).iter().chain(job));
            self.job_bytes.resize(self.job_bytes.len().next_multiple_of(JOB_ALIGNMENT), 0);
            self.job_count += 1;

            let own = BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.jobs,
                offset: offset as u64,
                size: wgpu::BufferSize::new(JOB_BYTES as u64),
            });
            let resources = [own].into_iter().chain(buffers.iter().map(|buffer| buffer.as_entire_binding()));
            let bindings = gpu.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources));
            let mut pass = self.encoder().begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(count as u32, 1, 1);
            drop(pass);

            (groups.start, self.cost) =
                (groups.start + count, self.cost + count as f64 * each + OVERHEAD * budget);
            if self.cost > 0.6 * budget || self.job_count == MOST_JOBS {
                self.submit()?;
            }
        }
        Ok(())
    }

    pub(crate) fn copy(&mut self, from: &Buffer, to: &Buffer) {
        self.encoder().copy_buffer_to_buffer(from, 0, to, 0, None);
    }

    pub(crate) fn clear(&mut self, buffer: &Buffer) {
        self.encoder().clear_buffer(buffer, 0, None);
    }

    /// Replaces items from the `first` on.
    pub(crate) fn write<T: Pod>(&mut self, buffer: &Buffer, first: usize, items: &[T]) -> Result<()> {
        // A write comes before all else in its slice.
        self.submit()?;
        let gpu = self.device.gpu.clone();
        let _turn = gpu.turn();
        gpu.traffic.note_upload(size_of_val(items) as u64);
        gpu.queue.write_buffer(buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
        self.encoder();
        Ok(())
    }

    /// Sends off what has been written, and then waits for the slice before that.
    pub(crate) fn submit(&mut self) -> Result<()> {
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        let (device, gpu) = (&self.device, &self.device.gpu);
        let (_turn, start) = (gpu.turn(), Instant::now());
        gpu.queue.write_buffer(&self.jobs, 0, &std::mem::take(&mut self.job_bytes));
        self.job_count = 0;
        let cost = std::mem::take(&mut self.cost);
        self.slices += 1;
        if let Some((before, its_cost)) = self.submitted.replace((device.submit(encoder), cost)) {
            let _ = gpu.wait_for(Some(before));
            // Some drivers execute a slice during its submission.
            device.pacer.lock().note(cost.min(its_cost), start.elapsed().as_secs_f64());
        }
        device.check()
    }

    /// Requests a read-back of these buffer slices, concatenated, as they will be after the work so far.
    pub(crate) fn request(&mut self, parts: &[BufferSlice<'_>]) -> Result<PendingRead> {
        let bytes = parts.iter().map(|part| part.size()).sum();
        let (buffer, mut offset) = (self.device.allocate("read-back", bytes, BufferUsages::MAP_READ)?, 0);
        for part in parts {
            self.encoder().copy_buffer_to_buffer(part.buffer(), part.offset(), &buffer, offset, part.size());
            offset += part.size();
        }
        let (sender, arrival) = mpsc::channel();
        self.encoder().map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |mapped| {
            _ = sender.send(mapped.is_ok())
        });
        self.submit()?;
        Ok(PendingRead {
            buffer,
            slice: self.submitted.as_ref().map(|(slice, _)| slice.clone()),
            slice_number: self.slices,
            arrival: arrival.into(),
        })
    }

    /// Returns the result of a read-back, and waits for it if necessary.
    pub(crate) fn collect<T: Pod>(
        &self,
        PendingRead { buffer, slice, slice_number, arrival }: PendingRead,
    ) -> Result<Vec<T>> {
        let _turn = self.device.gpu.turn();
        self.device.gpu.traffic.note_read_back(buffer.size());
        if slice_number == self.slices {
            self.device.gpu.traffic.note_stall();
        }
        let _ = self.device.gpu.wait_for(slice);
        self.device.check()?;
        let bytes = (arrival.into_inner().recv_timeout(DELIVERY) == Ok(true))
            .then(|| buffer.get_mapped_range(..).ok())
            .flatten();
        bytes
            .map(|bytes| bytemuck::pod_collect_to_vec(&bytes))
            .ok_or_else(|| Error::failure("it does not answer"))
    }

    /// Reads these items of a buffer, after waiting for the work so far.
    pub(crate) fn read<T: Pod>(&mut self, buffer: &Buffer, items: Range<usize>) -> Result<Vec<T>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let pending = self.request(&[part::<T>(buffer, items)])?;
        self.collect(pending)
    }

    /// Submits all recorded work and waits for it.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.submit()?;
        let _turn = self.device.gpu.turn();
        self.device.gpu.traffic.note_stall();
        let _ = self.device.gpu.wait_for(self.submitted.as_ref().map(|(slice, _)| slice.clone()));
        self.device.check()
    }
}

fn part<T>(buffer: &Buffer, items: Range<usize>) -> BufferSlice<'_> {
    buffer.slice((items.start * size_of::<T>()) as u64..(items.end * size_of::<T>()) as u64)
}
