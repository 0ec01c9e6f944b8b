//! The points of a plot panel's plots, as one CSV table.

use super::csv::push_text;
use crate::base::error::{Error, Result};
use crate::base::{files, text};
use crate::view::plot_panel::{self, PlotPanel};
use std::path::Path;

const HEADER: &str = "plot,curve,side,against,x,y\n";

pub(crate) fn write(path: &Path, plot_panel: &PlotPanel) -> Result<()> {
    let mut table = HEADER.to_owned();
    for plot in plot_panel::plots(plot_panel) {
        for curve in &plot.curves {
            let mut names = String::new();
            for name in
                [plot.y.label.as_str(), &curve.name, if curve.is_side_b { "B" } else { "A" }, &plot.x.label]
            {
                push_text(&mut names, name);
                names.push(',');
            }
            let points = curve.points.iter().filter(|[x, y]| (x + y).is_finite());
            table.extend(points.map(|&[x, y]| format!("{names}{},{}\n", text::exact(x), text::exact(y))));
        }
    }
    if table == HEADER {
        return Err(none_open());
    }
    files::write(path, |out| out.write_all(table.as_bytes()))
}

pub(crate) fn none_open() -> Error {
    Error::input("there is no plot to write; open one under Measure, or with --set look.rotation=true")
}
