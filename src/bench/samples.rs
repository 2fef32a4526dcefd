//! Times consecutive spans of steps, and reduces them to a median and a spread.

use std::time::Duration;

use web_time::Instant;

/// The number of spans that the timed steps are split into.
pub const SAMPLE_COUNT: u32 = 9;
/// The default number of steps in a span.
pub const SAMPLE_STEPS: u32 = 8;

/// The step times of one scene on one engine.
#[derive(Default)]
pub struct Samples {
    /// For each span, its ms per step in each replay of the scene.
    spans: Vec<Vec<f64>>,
    total: Duration,
}

impl Samples {
    /// Times `advance`, which must run `steps` steps and wait for them, as the span numbered `span`.
    pub fn time<E>(
        &mut self,
        span: u32,
        steps: u32,
        advance: impl FnOnce(u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let clock = Instant::now();
        advance(steps)?;
        self.record(span as usize, steps, clock.elapsed());
        Ok(())
    }

    fn record(&mut self, span: usize, steps: u32, elapsed: Duration) {
        self.spans.resize(self.spans.len().max(span + 1), Vec::new());
        self.spans[span].push(elapsed.as_secs_f64() * 1e3 / f64::from(steps));
        self.total += elapsed;
    }

    /// The wall time that has been measured.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// The median of the spans, in ms per step.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The interquartile range of the spans, as a fraction of their median.
    pub fn spread(&self) -> f64 {
        (self.quantile(0.75) - self.quantile(0.25)) / self.median().max(f64::MIN_POSITIVE)
    }

    /// A span counts as the median of its replays.
    fn quantile(&self, fraction: f64) -> f64 {
        let spans = self.spans.iter().map(|replays| quantile(replays.clone(), 0.5));
        quantile(spans.collect(), fraction)
    }
}

/// Interpolates between the two nearest values. There must be at least one.
fn quantile(mut values: Vec<f64>, fraction: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = fraction * (values.len() - 1) as f64;
    let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_slow_span_or_replay_moves_neither_figure() {
        let mut samples = Samples::default();
        for replay in [[8, 12, 4000, 10, 6], [8, 12, 4000, 900, 6], [8, 12, 4000, 10, 6]] {
            for (span, ms) in replay.into_iter().enumerate() {
                samples.record(span, 2, Duration::from_millis(ms));
            }
        }
        // The spans take 3, 4, 5, 6 and 2,000 ms per step.
        assert!((samples.median() - 5.0).abs() < 1e-9);
        assert!((samples.spread() - 0.4).abs() < 1e-9);
    }
}
