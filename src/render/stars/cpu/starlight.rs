//! Stars and dust, from instances to pixels.

use super::bins::{self, BATCH};
use super::doubled::Doubled;
use super::dust::Dust;
use super::image::{BAND_ROWS, Enlargement, Image};
use super::lanes::{self, LANES, Lanes};
use super::light::Splats;
use super::pyramid::Pyramid;
use super::sharp::{Sharp, Sums};
use super::tone::{self, Pixel, Planes};
use crate::render::stars::levels::{self, MARGIN};
use crate::render::stars::patches::Patches;
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::StarLayer;
use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

#[derive(Default)]
pub(super) struct Starlight {
    dust: Pyramid,
    glow: Pyramid,
    sharp: Sharp,
    /// The bloom's levels, from half the glow's size down.
    bloom: Vec<Image>,
}

impl Starlight {
    /// The rows of `pixels` are padded to whole vectors.
    pub(super) fn draw(
        &mut self,
        view: &Uniforms,
        (layer, patches): (&StarLayer, &Patches),
        pixels: &mut [Pixel],
    ) {
        let puffs = &layer.dust[..view.dust_count as usize];
        let dust = Dust::sum(view, (puffs, &patches.dust), &mut self.dust, &mut self.sharp.threads);
        let (of_stars, bands) =
            (layer.instances.len().div_ceil(BATCH), (view.size_px[1] as usize).div_ceil(BAND_ROWS));
        let count = of_stars + bins::batches(&patches.light).len();
        let sharp = self.sharp.points.refill(count, bands).zip(self.sharp.grain.refill(count, bands));
        self.glow.refill(view, count).zip(sharp).enumerate().for_each(|(number, (blobs, (points, grain)))| {
            let mut splats = Splats { view, dust, blobs, points, grain };
            dispatch!(Level::new(), simd => match layer.instances.chunks(BATCH).nth(number) {
                Some(instances) => splats.add_stars(simd, instances, &layer.tints[number * BATCH..], number * BATCH),
                None => for patch in bins::batches(&patches.light).nth(number - of_stars).unwrap_or_default() {
                    splats.add_patch(simd, patch);
                }
            });
        });

        let glow = self.glow.collapse(view);
        add_bloom(view, glow, &mut self.bloom);
        develop(view, (glow, dust), &self.sharp, pixels);
    }
}

/// Blurs the glow as bloom.wgsl does, and mixes that into it.
fn add_bloom(view: &Uniforms, glow: &mut Image, sizes: &mut Vec<Image>) {
    sizes.resize_with(levels::bloom_sizes(view.size_px), Image::default);
    let mut larger = &*glow;
    for smaller in &mut *sizes {
        smaller.shrink_from(larger);
        larger = smaller;
    }
    for index in (0..sizes.len() - 1).rev() {
        let [own, smaller] = sizes.get_disjoint_mut([index, index + 1]).expect("the sizes differ");
        own.mix_in(smaller, Enlargement::blurred(0.6), levels::wider_bloom_share(index, view.fineness));
    }
    glow.mix_in(&sizes[0], Enlargement::BILINEAR, view.bloom);
}

/// Sums the sharp light of each band, adds the soft light and the dust to it, and writes its pixels.
fn develop(view: &Uniforms, (soft, dust): (&Image, Dust<'_>), sharp: &Sharp, pixels: &mut [Pixel]) {
    let (width, margin) = ((view.size_px[0] as usize).next_multiple_of(LANES), 2 * MARGIN as usize);
    pixels.par_chunks_mut(BAND_ROWS * width).enumerate().with_max_len(3).for_each_init(
        || (Sums::new(width), [(); 2].map(|()| Doubled::new(soft))),
        |(sums, [soft_rows, dust_rows]), (band, pixels)| {
            dispatch!(Level::new(), simd => {
                sharp.splat(simd, band, sums);
                for (own_row, pixels) in pixels.chunks_mut(width).enumerate() {
                    let row = band * BAND_ROWS + own_row;
                    soft_rows.go_to::<_, 4>(simd, soft, margin + row);
                    if let Some(dust) = dust.0 {
                        dust_rows.go_to::<_, 1>(simd, dust, margin + row);
                    }
                    let groups = sums.points[own_row * sums.stride..].as_chunks().0.iter().zip(pixels.as_chunks_mut().0);
                    for (column, (points, pixels)) in (0..).step_by(LANES).zip(groups) {
                        let own = own_row * sums.stride + column..own_row * sums.stride + column + LANES;
                        let planes = Planes {
                            soft: soft_rows.at(simd, margin + column),
                            points: lanes::load_components(simd, points),
                            grain: Lanes::from_slice(simd, &sums.grain[own.clone()]),
                            depth: Lanes::from_slice(simd, &sums.threads[own]) + dust_rows.at::<_, 1>(simd, margin + column)[0],
                        };
                        *pixels = tone::develop(view, planes, [column, row]);
                    }
                }
            });
        },
    );
}
