//! Each stage of the tree beside a twin on the CPU, which is written for plainness.

use super::super::build::{self, LEAF, OFFSETS, SCATTER, TALLY};
use super::*;
use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, DVec4, Vec3};
use std::ops::Range;

const COUNT: usize = 5003;
const SOFTENING: f32 = 0.01;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
struct Entry([u32; 2], u32);

impl Entry {
    fn key(&self) -> u64 {
        u64::from(self.0[1]) << 32 | u64::from(self.0[0])
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct Cell {
    center: Vec3,
    mass: f32,
    squares: Vec3,
    octupole_factor: f32,
    products: Vec3,
    radius: f32,
    bodies: [u32; 2],
    children: [u32; 2],
}

impl Cell {
    fn bodies(&self) -> Range<usize> {
        self.bodies[0] as usize..self.bodies[1] as usize
    }
}

/// All that one solution leaves on the GPU.
struct Built {
    points: Vec<Vec4>,
    entries: Vec<Entry>,
    sorted: Vec<Vec4>,
    pyramid: Vec<Cell>,
    cells: Vec<Cell>,
    clearances: Vec<f32>,
    forces: Vec<Vec4>,
}

/// Unequal masses over many scales, some of them at one place.
fn awkward() -> Vec<Vec4> {
    let mut all = points(&made(COUNT, SHAPES[3].1));
    (0..3).for_each(|twin| all[100 + twin] = all[99]);
    all[7] *= Vec3::splat(3000.0).extend(1.0);
    all
}

fn with_each_tree(test: impl Fn(&Built)) {
    on_each_backend(|device| {
        let (work, points) = (&mut Work::new(device.clone()).unwrap(), awkward());
        let (own, forces, mut solver) =
            (holding(work, &points), holding(work, &points), GpuSolver::new(work).unwrap());
        let chunk = Chunk { points: &own, masses: &own, forces: &forces, count: COUNT, is_marked: false };
        solver.solve(work, DEFAULT, SOFTENING, &[chunk]).unwrap();
        let (build_scratch, tree, leaves) =
            (solver.build_scratch.unwrap(), &solver.trees[0], COUNT.div_ceil(LEAF));
        let error_bounds: Vec<[f32; 2]> = work.read(&tree.error_bounds, 0..COUNT).unwrap();
        test(&Built {
            entries: work.read(&build_scratch.entries[0], 0..COUNT).unwrap(),
            sorted: work.read(&tree.sorted, 0..COUNT).unwrap(),
            pyramid: work.read(&build_scratch.pyramid, 0..leaves + leaves / 4 + leaves / 16).unwrap(),
            cells: work.read(&tree.cells, 0..2 * leaves - 1).unwrap(),
            clearances: error_bounds.iter().map(|bound| bound[1]).collect(),
            forces: work.read(&forces, 0..COUNT).unwrap(),
            points,
        });
    });
}

fn reach(points: &[Vec4]) -> f32 {
    points.iter().map(|point| point.truncate().abs().max_element()).fold(0.0, f32::max)
}

fn keyed(points: &[Vec4]) -> Vec<Entry> {
    let outermost = reach(points).log2().floor() as i32;
    let entry = |(body, point): (usize, &Vec4)| {
        let cube = ((outermost - reach(&[*point]).log2().floor() as i32) / 5).min(15);
        let cell =
            ((point.truncate() * 2f32.powi(5 * cube - outermost - 3) + 1.0 / 3.0) * 2f32.powi(20)).as_uvec3();
        let bits = (0..20).rev().flat_map(|bit| cell.to_array().map(|axis| u64::from(axis >> bit & 1)));
        let key = bits.fold(cube as u64, |key, bit| key << 1 | bit);
        Entry([key as u32, (key >> 32) as u32], body as u32)
    };
    points.iter().enumerate().map(entry).collect()
}

#[test]
fn bounds_and_keys() {
    on_each_backend(|device| {
        let (work, points) = (&mut Work::new(device.clone()).unwrap(), awkward());
        let (own, build_scratch) = (holding(work, &points), BuildScratch::new(device, COUNT).unwrap());
        build_scratch
            .find_keys(
                work,
                &Chunk { points: &own, masses: &own, forces: &own, count: COUNT, is_marked: false },
            )
            .unwrap();
        assert_eq!(work.read::<f32>(&build_scratch.reach, 0..1).unwrap(), [reach(&points)]);
        assert!(work.read::<Entry>(&build_scratch.entries[0], 0..COUNT).unwrap() == keyed(&points));
    });
}

#[test]
fn tally_offsets_and_scatter() {
    let (entries, byte) = (keyed(&points(&made(70_001, SHAPES[0].1))), 5);
    let digit = |entry: &Entry| usize::from(entry.key().to_le_bytes()[byte as usize]);
    let mut tallies = vec![[0u32; 256]; entries.len().div_ceil(1024)];
    entries.iter().enumerate().for_each(|(index, entry)| tallies[index / 1024][digit(entry)] += 1);
    let (mut offsets, mut place, mut scattered) = (tallies.clone(), 0, entries.clone());
    for (digit, tile) in (0..256).flat_map(|digit| (0..tallies.len()).map(move |tile| (digit, tile))) {
        (offsets[tile][digit], place) = (place, place + tallies[tile][digit]);
    }
    scattered.sort_by_key(digit);
    on_each_backend(|device| {
        let (work, count) = (&mut Work::new(device.clone()).unwrap(), entries.len());
        let (from, own, job) =
            (holding(work, &entries), BuildScratch::new(device, count).unwrap(), [count as u32, byte]);
        work.run(&TALLY, job, &[&from, &own.tallies, &own.totals], count).unwrap();
        assert!(work.read::<[u32; 256]>(&own.tallies, 0..tallies.len()).unwrap() == tallies);
        work.run(&OFFSETS, job, &[&own.tallies, &own.totals], 256).unwrap();
        assert!(work.read::<[u32; 256]>(&own.tallies, 0..tallies.len()).unwrap() == offsets);
        work.run(&SCATTER, job, &[&from, &own.tallies, &own.entries[0]], count).unwrap();
        assert!(work.read::<Entry>(&own.entries[0], 0..count).unwrap() == scattered);
    });
}

#[test]
fn the_whole_sort_and_gather() {
    with_each_tree(|built| {
        let mut entries = keyed(&built.points);
        entries.sort_by_key(Entry::key);
        assert!(built.entries == entries);
        assert!(entries.iter().map(|entry| &built.points[entry.1 as usize]).eq(&built.sorted));
    });
}

/// Their mass, center, and second moments per unit of mass.
fn moments(points: &[Vec4]) -> (f64, DVec3, DMat3) {
    let each = || points.iter().map(|point| (point.truncate().as_dvec3(), f64::from(point.w)));
    let mass: f64 = each().map(|(_, mass)| mass).sum();
    let center = each().map(|(place, own)| place * own / mass).sum::<DVec3>();
    let outer = |x: DVec3| DMat3::from_cols(x * x.x, x * x.y, x * x.z);
    (mass, center, each().map(|(place, own)| outer(place - center) * (own / mass)).sum())
}

fn check_moments(cell: &Cell, points: &[Vec4]) {
    let (mass, center, DMat3 { x_axis: x, y_axis: y, z_axis: z }) = moments(points);
    let (spread, rounding) = ((x.x + y.y + z.z).sqrt(), 1e-6 * center.length());
    let close = |own: Vec3, exact: DVec3| {
        own.as_dvec3().distance(exact) <= (1e-5 * spread + rounding) * (spread + rounding)
    };
    assert!((f64::from(cell.mass) / mass - 1.0).abs() < 1e-5, "{cell:?}");
    assert!(cell.center.as_dvec3().distance(center) <= 1e-5 * spread + rounding, "{cell:?}");
    assert!(
        close(cell.squares, DVec3::new(x.x, y.y, z.z)) && close(cell.products, DVec3::new(x.y, y.z, z.x)),
        "{cell:?}"
    );
}

/// How far the key at the second place is from that at the first. Between equal keys, the `numbers` decide.
fn difference(entries: &[Entry], places: [usize; 2], numbers: [usize; 2]) -> u32 {
    let apart = u128::from(entries[places[0]].key() ^ entries[places[1]].key()) << 32
        | (numbers[0] ^ numbers[1]) as u128;
    apart.ilog2()
}

#[test]
fn leaves_and_pyramid() {
    with_each_tree(|Built { entries, sorted, cells, pyramid, .. }| {
        let leaves = &cells[cells.len() / 2..];
        let cut = |leaf: usize| match leaf * LEAF {
            middle if middle == 0 || middle >= COUNT => middle.min(COUNT),
            middle => (middle - LEAF / 2..COUNT.min(middle + LEAF / 2))
                .rev()
                .max_by_key(|&body| difference(entries, [body - 1, body], [body - 1, body]))
                .unwrap(),
        };
        for (number, leaf) in leaves.iter().enumerate() {
            assert_eq!((leaf.bodies(), leaf.children), (cut(number)..cut(number + 1), [0, 0]));
        }
        let runs = [1, 4, 16].into_iter().flat_map(|len| leaves.chunks_exact(len));
        for (piece, run) in pyramid.iter().zip(runs) {
            check_moments(piece, &sorted[run[0].bodies().start..run[run.len() - 1].bodies().end]);
        }
    });
}

#[test]
fn branches() {
    with_each_tree(|Built { entries, sorted, cells, .. }| {
        let leaves = &cells[cells.len() / 2..];
        let mut open = vec![(0, 0..leaves.len())];
        while let Some((number, run)) = open.pop() {
            let cell = &cells[number as usize];
            assert_eq!(cell.bodies(), leaves[run.start].bodies().start..leaves[run.end - 1].bodies().end);
            check_moments(cell, &sorted[cell.bodies()]);
            let farthest = sorted[cell.bodies()]
                .iter()
                .map(|point| point.truncate().distance(cell.center))
                .fold(0.0, f32::max);
            assert!((0.9999 * farthest..=1.7321 * farthest).contains(&cell.radius), "{cell:?}");
            let octupole_factor =
                (f64::from(cell.mass) * f64::from(cell.squares.element_sum() * cell.radius)).powf(0.2);
            assert!(
                (f64::from(cell.octupole_factor) - octupole_factor).abs() <= 1e-4 * octupole_factor,
                "{cell:?}"
            );
            let gap = |&leaf: &usize| {
                difference(
                    entries,
                    [leaf - 1, leaf].map(|leaf| leaves[leaf].bodies().start),
                    [leaf - 1, leaf],
                )
            };
            if let Some(split) = (run.start + 1..run.end).max_by_key(gap) {
                open.extend([(cell.children[0], run.start..split), (cell.children[1], split..run.end)]);
            }
        }
    });
}

#[test]
fn error_bounds() {
    with_each_tree(|Built { sorted, cells, clearances, .. }| {
        for (index, point) in sorted.iter().enumerate() {
            let (mut cell, mut pulls, mut depth) = (&cells[0], Vec::new(), 0.0);
            while cell.children != [0, 0] {
                let [first, second] = cell.children.map(|child| &cells[child as usize]);
                let other;
                (cell, other) =
                    if first.bodies().contains(&index) { (first, second) } else { (second, first) };
                let (toward, blur) =
                    (other.center - point.truncate(), SOFTENING.powi(2) + other.squares.element_sum() / 2.0);
                depth += f64::from(other.mass) / f64::from(toward.length_squared() + blur).sqrt();
                pulls.push(
                    toward.as_dvec3() * f64::from(other.mass)
                        / f64::from(toward.length_squared() + blur).powf(1.5),
                );
            }
            let sizes: f64 = pulls.iter().map(|pull| pull.length()).sum();
            let uncanceled = (pulls.iter().sum::<DVec3>().length() / sizes).max(0.1);
            let caution = f64::from(1.0 + 1000.0 * point.w / cells[0].mass).powi(2);
            let pull = sizes.min(3.0 * depth * depth / f64::from(cells[0].mass));
            let error = f64::from(build::error_share(1e-3)) * pull * uncanceled.powf(2.5) / caution;
            assert!((f64::from(clearances[index]) * error.powf(0.2) - 1.0).abs() < 1e-3, "{index}");
        }
    });
}

/// The softened law's Taylor series, to the second order. A body has no moments.
fn series(place: Vec4, (mass, center, moments): (f64, DVec3, DMat3)) -> DVec4 {
    let (toward, trace) =
        (center - place.truncate().as_dvec3(), moments.x_axis.x + moments.y_axis.y + moments.z_axis.z);
    let (r, along) = (toward.length().hypot(SOFTENING.into()), toward.dot(moments * toward));
    let radial = r.powi(-3) - 1.5 * trace * r.powi(-5) + 7.5 * along * r.powi(-7);
    let potential = r.powi(-1) - 0.5 * trace * r.powi(-3) + 1.5 * along * r.powi(-5);
    mass * (toward * radial - 3.0 * r.powi(-5) * (moments * toward)).extend(-potential)
}

#[test]
fn walk() {
    with_each_tree(|Built { entries, sorted, cells, clearances, forces, .. }| {
        let mut agreeing = 0;
        for group in (0..COUNT).step_by(64).map(|first| first..COUNT.min(first + 64)) {
            let is_far = |cell: &Cell| {
                group.clone().all(|member| {
                    let distance = sorted[member].truncate().distance(cell.center).hypot(SOFTENING);
                    !cell.bodies().contains(&member)
                        && distance >= (1.1 * cell.radius).max(clearances[member] * cell.octupole_factor)
                })
            };
            let (mut open, mut sources) = (vec![&cells[0]], Vec::new());
            while let Some(cell) = open.pop() {
                match cell.children {
                    _ if is_far(cell) => sources.push(cell.bodies()),
                    [0, 0] => sources.extend(cell.bodies().map(|body| body..body + 1)),
                    children => open.extend(children.map(|child| &cells[child as usize])),
                }
            }
            let sources: Vec<_> =
                sources.into_iter().map(|bodies| (moments(&sorted[bodies.clone()]), bodies)).collect();
            let agrees = |&member: &usize| {
                let others = sources.iter().filter(|(_, bodies)| !bodies.contains(&member));
                let twin: DVec4 = others.map(|(moments, _)| series(sorted[member], *moments)).sum();
                forces[entries[member].1 as usize].as_dvec4().distance(twin) < 5e-6 * twin.length()
            };
            agreeing += group.filter(agrees).count();
        }
        // Rounding may change whether one cell is opened for one group. The tree's own error is a hundred times this limit.
        assert!(agreeing >= COUNT - 64, "{agreeing}");
    });
}
