//! The files of `--metrics` and `--plot`. Each step's metrics are asked for at once and written when
//! they have arrived, so the device is never left waiting.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::arguments::Arguments;
use super::world_table::WorldTable;
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;
use crate::cli::meter::{Meter, time_at};
use crate::cli::metrics::{METRICS, Metric};
use crate::io::time_plot::{self, Series};
use crate::{Metrics, Request, World};

pub struct MetricLog {
    /// It has a row for each world.
    table: Option<WorldTable>,
    /// A series for each of `METRICS`, over all worlds together.
    plot: Option<(PathBuf, Vec<Series>)>,
    /// Each with its step, oldest first.
    pending: VecDeque<(u64, Request<Vec<Metrics>>)>,
}

impl MetricLog {
    /// Returns `None` if neither file was asked for.
    pub fn open(arguments: &Arguments, files: OutputFiles) -> Result<Option<Self>, Failure> {
        let columns = format!("step,time,{}", METRICS.map(|metric| metric.name).join(","));
        let table = arguments
            .metrics
            .as_ref()
            .map(|path| WorldTable::create(arguments, files, path, &columns));
        let series = |Metric { name, unit, .. }: &Metric| {
            Series::new(if unit.is_empty() { (*name).into() } else { format!("{name}, {unit}") })
        };
        let plot = arguments.plot.clone().map(|path| (path, METRICS.iter().map(series).collect()));
        let log = Self { table: table.transpose()?, plot, pending: VecDeque::new() };
        Ok((log.table.is_some() || log.plot.is_some()).then_some(log))
    }

    pub fn sample(&mut self, meter: &mut Meter, world: &mut World) -> Result<(), Failure> {
        self.pending.push_back((world.steps(), meter.request_metrics_by_world(world)?));
        self.write_arrived(world)
    }

    fn write_arrived(&mut self, world: &World) -> Result<(), Failure> {
        while let Some((step, request)) = self.pending.front() {
            let Some(worlds) = request.get().transpose()? else { break };
            let time = time_at(*step, world);
            if let Some(table) = &mut self.table {
                for (index, metrics) in worlds.iter().enumerate() {
                    table.write_row(
                        (step, time, METRICS.map(|metric| metric.cell(metrics))),
                        index,
                    )?;
                }
            }
            for (series, metric) in self.plot.iter_mut().flat_map(|plot| &mut plot.1).zip(&METRICS)
            {
                series.add((time, metric.over(worlds)));
            }
            self.pending.pop_front();
        }
        Ok(())
    }

    pub fn finish(mut self, world: &mut World) -> Result<(), Failure> {
        let arrived = world.wait().map_err(Failure::from);
        let written = arrived.and(self.write_arrived(world));
        let flushed = self.table.as_mut().map_or(Ok(()), WorldTable::flush);
        if let Some((path, mut panels)) = self.plot {
            // The last is the gap in joints, which most scenes have none of.
            panels.pop_if(|series| series.is_always_zero());
            let saved = time_plot::svg(&panels).and_then(|svg| std::fs::write(&path, svg));
            saved.map_err(|error| Failure::Write(path, error))?;
        }
        written.and(flushed)
    }
}
