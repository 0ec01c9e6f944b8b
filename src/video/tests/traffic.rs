//! What a frame costs a GPU besides its work: stalls, read-backs and uploads. They are counted, so no GPU is needed.

use super::*;
use crate::base::change::Command;
use crate::base::random::Random;
use crate::gpu::compute::testing::{self, Loan};
use crate::gpu::traffic::Counts;
use std::sync::Arc;

const PLAIN: [(&str, &str); 2] = [("look.detail", "false"), ("look.sky", "false")];

struct Window {
    gpu: Arc<Gpu>,
    canvas: Canvas,
    director: Director,
    frame: Frame,
    _loan: Loan,
}

impl Window {
    fn open(request: Request) -> Self {
        let adapter = testing::adapters().remove(0);
        let mut gpu = Gpu::within(adapter.limits(), adapter).unwrap();
        gpu.draws_stars_on_cpu = false;
        let loan = Loan::new(crate::gpu::compute::Device::new(Arc::new(gpu), 0.04).map(Arc::new), false);
        let (gpu, director) = (loan.0.for_drawing(None).unwrap(), Director::open(request).unwrap());
        Self { canvas: Canvas::new(&gpu), gpu, director, frame: Frame::default(), _loan: loan }
    }

    fn draw(&mut self) -> Counts {
        let settings = self.director.run().asked();
        let view = Camera::of(settings).view(Viewport::whole(SMALL));
        self.canvas.prepare(&self.gpu, &self.frame, &view, &Look::of(settings));
        self.canvas.compose(&self.gpu, None);
        self.gpu.traffic.take()
    }

    fn play(&mut self) -> Counts {
        self.director.execute(Command::Step).unwrap();
        self.director.fill_live(usize::MAX, &mut self.frame);
        self.draw()
    }

    /// The least of a few frames' counts, since a checkpoint may fall in one.
    fn steady(&mut self) -> Counts {
        (0..6)
            .map(|_| self.play())
            .min_by_key(|counts| (counts.stalls, counts.read_back, counts.uploaded))
            .unwrap()
    }

    /// Fails unless the last live picture is like an exact one of the same moment.
    fn assert_is_nearly_exact(&mut self) {
        let live = read(&self.gpu, self.canvas.texture());
        self.director.fill(usize::MAX, &mut self.frame);
        self.draw();
        let exact = read(&self.gpu, self.canvas.texture());
        let mean = live.mean_difference(&exact);
        assert!(mean < 0.5 && exact.brightness() > 0.01, "{mean}");
    }
}

fn cluster_file(count: u64) -> tempfile::NamedTempFile {
    let row = |row| {
        let mut random = Random::new(2, 0, row);
        let (DVec3 { x, y, z }, speed) = (random.direction() * random.unit().ln(), random.normal());
        format!("{x},{y},{z},{speed},0,0,1e-4\n")
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("x,y,z,vx,vy,vz,mass\n{}", String::from_iter((0..count).map(row))))
        .unwrap();
    file
}

#[test]
fn bodies_on_the_gpu_cause_no_stall_and_no_traffic_that_grows_with_their_count() {
    let files = [50_000, 100_000].map(cluster_file);
    let set = [("device", "gpu"), ("solver", "center"), ("units", "nbody"), ("dt", "0.001")];
    let scenes =
        ["200000", "400000"].map(|count| Request::new("galaxy", &[("device", "gpu"), ("count", count)]));
    for requests in [scenes, files.each_ref().map(|file| Request::new(file.path(), &set))] {
        let [fewer, more] = requests.map(|request| {
            let mut window = Window::open(request);
            let counts = window.steady();
            assert!(window.frame.stars.resident.is_some());
            window.assert_is_nearly_exact();
            counts
        });
        assert!(
            fewer == more && more.stalls == 0 && more.read_back + more.uploaded < 2_000_000,
            "{fewer:?} {more:?}"
        );
    }
}

#[test]
fn bodies_in_main_memory_go_up_once_a_step_and_not_when_only_the_camera_moves() {
    let mut window = Window::open(Request::new("galaxy", &[("count", "10000"), PLAIN[0], PLAIN[1]]));
    let counts = window.steady();
    let instances = (window.frame.stars.star_count() + window.frame.stars.dust_count()) as u64;
    assert_eq!(counts, Counts { stalls: 0, uploaded: 16 * instances, read_back: 0 });
    assert_eq!(window.draw(), Counts::default());
}

#[test]
fn the_drawn_detail_uploads_only_where_its_patterns_lie() {
    let mut window = Window::open(Request::new("galaxy", &[]));
    window.steady();
    let counts = window.draw();
    assert!(counts.stalls + counts.read_back == 0 && (1..1_000_000).contains(&counts.uploaded), "{counts:?}");
}
