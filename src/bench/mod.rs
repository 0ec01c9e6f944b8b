//! The benchmarks. Each times the product's own code beside a plain way of doing the same.

mod compare;
mod frame;
mod gas;
mod gpu;
mod gravity;
mod labs;
mod load;
mod record;
mod spheres;
mod step;

use crate::base::error::Result;
use crate::base::text;
use serde_json::Value as Json;
use std::time::Instant;

pub(crate) type Figures = Vec<(String, Json)>;

pub(crate) struct Benchmark {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    /// Takes `--adapter`.
    pub(crate) run: fn(Option<&str>) -> Result<Figures>,
}

pub(crate) const BENCHMARKS: [Benchmark; 10] = [
    Benchmark { name: "step", summary: "timing center pull beside the law as first written", run: step::run },
    Benchmark {
        name: "frame",
        summary: "timing a finished frame beside plain instanced quads",
        run: frame::run,
    },
    Benchmark {
        name: "record",
        summary: "timing a recording beside each of its stages alone",
        run: record::run,
    },
    Benchmark {
        name: "gravity",
        summary: "timing the tree beside all pairs, and those beside the law as written",
        run: gravity::run,
    },
    Benchmark {
        name: "gas",
        summary: "timing steps with gas beside those under gravity alone",
        run: gas::run,
    },
    Benchmark {
        name: "gpu",
        summary: "timing gravity on the graphics adapter, by stage and beside the processor",
        run: gpu::run,
    },
    Benchmark {
        name: "compare",
        summary: "timing frames with instruments and with two sides beside plain ones",
        run: compare::run,
    },
    Benchmark { name: "labs", summary: "timing the adaptive integrator beside RK4", run: labs::run },
    Benchmark {
        name: "spheres",
        summary: "timing collisions and traced frames as the room fills",
        run: spheres::run,
    },
    Benchmark { name: "load", summary: "timing each format beside the plain way to read it", run: load::run },
];

fn figure(name: impl Into<String>, value: f64) -> (String, Json) {
    (name.into(), text::rounded(value, 4).into())
}

/// The shortest of several timings, in seconds.
fn best_of(repeats: usize, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..repeats).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        work()?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
