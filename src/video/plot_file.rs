//! Writes the plots of a run: as a picture in SVG or PNG, or as their points in CSV.

use super::encoders::write_png;
use super::{OffscreenRenderer, Picture, ReadBack};
use crate::base::error::{Error, Result};
use crate::base::{files, text};
use crate::director::Director;
use crate::gpu::compute::Accelerator;
use crate::io;
use crate::overlay::plot::PlotPage;
use crate::view::look::{CAPTION, Look};
use crate::view::plot_choices::{ENLARGED, LIMITS};
use crate::view::plot_panel::{self, Plot};
use std::path::Path;

pub(crate) const PLOT_EXTENSIONS: [&str; 3] = ["svg", "png", "csv"];
/// A PNG has 288 pixels to the inch.
const PIXELS_PER_POINT: f32 = 4.0;

/// Returns the keys of the plots that were written. A picture has only the enlarged plot, if there is one.
pub(crate) fn write_plots(director: &Director, path: &Path) -> Result<Vec<&'static str>> {
    let (settings, units) = (director.run().asked(), director.run().shown_units());
    if files::extension(path) == "csv" {
        let plot_panel = director.plot_panel();
        io::plots::write(path, &plot_panel)?;
        return Ok(plot_panel::plots(&plot_panel).map(|plot| plot.key).collect());
    }
    let (plots, look) = (chosen_plots(director)?, Look::of(settings));
    let keys = plots.iter().map(|plot| plot.key).collect();
    let page = PlotPage::new(plots, &settings.get(&CAPTION), units, look);
    if files::extension(path) == "png" {
        let picture = picture_of(&page, &look)?;
        files::write(path, |out| write_png(&picture, None, out))?;
    } else {
        files::write(path, |out| page.write_svg(out))?;
    }
    Ok(keys)
}

/// Finds out before a long run whether there will be a plot to draw.
pub(crate) fn check_plots(director: &Director) -> Result<()> {
    chosen_plots(director).map(drop)
}

/// The plots that are asked for, without their hidden curves.
fn chosen_plots(director: &Director) -> Result<Vec<Plot>> {
    let (settings, plot_panel) =
        (director.run().asked(), director.plot_panel_in(director.run().shown_units()));
    let mut plots = Vec::from_iter(plot_panel::plots(&plot_panel).cloned());
    let (keys, wanted) = (Vec::from_iter(plots.iter().map(|plot| plot.key)), settings.get(&ENLARGED));
    if keys.is_empty() {
        return Err(io::plots::none_open());
    }
    plots.retain(|plot| plot.is_enlarged || wanted.is_empty());
    if plots.is_empty() {
        return Err(text::unknown("plot", &wanted, &keys).within(ENLARGED.spec.key));
    }
    for [low, high] in LIMITS {
        if settings.get(&low).zip(settings.get(&high)).is_some_and(|(low, high)| low >= high) {
            return Err(Error::input(format!("{} must be less than {}", low.spec.key, high.spec.key)));
        }
    }
    plots.iter_mut().for_each(|plot| plot.curves.retain(|curve| !curve.is_hidden));
    Ok(plots)
}

fn picture_of(page: &PlotPage, look: &Look) -> Result<Picture> {
    let gpu = Accelerator::shared().for_drawing(None)?;
    let _turn = gpu.turn();
    let size = <[f32; 2]>::from(page.size() * PIXELS_PER_POINT).map(|side| side as u32);
    let (mut renderer, mut read_back) = (OffscreenRenderer::for_shapes(&gpu, size), ReadBack::new(size));
    renderer.draw_page(&gpu, page, look);
    read_back.request(&gpu, renderer.texture());
    let mut picture = Picture::default();
    read_back.collect(&gpu, &mut picture).map(|()| picture)
}
