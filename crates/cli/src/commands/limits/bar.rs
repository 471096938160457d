//! The progress bar, with its rate and the time left.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use sprague_core::budget::Progress;

const REDRAW: Duration = Duration::from_millis(100);
/// Most tables slow down as they grow, so the rate looks back only between one and two of these.
const RATE_SPAN: Duration = Duration::from_secs(15);

/// A process has one terminal.
static BAR: Mutex<Option<Bar>> = Mutex::new(None);

/// How much was done at some time.
type Mark = (Instant, u64);

/// Counts only the work that it has seen happen, so a resumed table does not seem fast.
struct Rate {
    older: Mark,
    newer: Mark,
}

impl Rate {
    fn per_second(&mut self, (now, done): Mark) -> f64 {
        if now - self.newer.0 >= RATE_SPAN {
            (self.older, self.newer) = (self.newer, (now, done));
        }
        done.saturating_sub(self.older.1) as f64 / (now - self.older.0).as_secs_f64()
    }
}

struct Bar {
    drawing: ProgressBar,
    rate: Rate,
    drawn: Mark,
}

fn figures(Progress { done, total }: Progress, per_second: f64) -> String {
    const A_CENTURY: f64 = 3.2e9;
    let rate = if per_second < 10.0 { format!("{per_second:.1}") } else { HumanCount(per_second as u64).to_string() };
    let Some(total) = total else { return format!("{} positions, {rate}/s", HumanCount(done)) };
    let left = match total.saturating_sub(done) as f64 / per_second {
        seconds @ ..A_CENTURY => format!(", {:#} left", HumanDuration(Duration::from_secs_f64(seconds))),
        _ => String::new(),
    };
    format!("{} of {}, {rate}/s{left}", HumanCount(done), HumanCount(total))
}

pub fn show(progress: Progress) {
    let (mut bar, mark) = (BAR.lock().unwrap_or_else(PoisonError::into_inner), (Instant::now(), progress.done));
    // A kernel may take back a little of its work; much more means that another computation has begun.
    if let Some(ended) = bar.take_if(|bar| bar.drawing.length() != progress.total || progress.done < bar.drawn.1 / 2) {
        ended.drawing.finish_and_clear();
    }
    let bar = bar.get_or_insert_with(|| {
        let (drawing, template) = match progress.total {
            Some(total) => (ProgressBar::new(total), "{wide_bar} {msg}"),
            None => (ProgressBar::no_length(), "{spinner} {msg}"),
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Bar { drawing: drawing.with_style(style), rate: Rate { older: mark, newer: mark }, drawn: mark }
    });
    if mark.0 - bar.drawn.0 >= REDRAW {
        bar.drawn = mark;
        bar.drawing.set_message(figures(progress, bar.rate.per_second(mark)));
        bar.drawing.set_position(progress.done);
    }
}

pub fn clear_progress() {
    if let Some(bar) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.drawing.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_ignores_resumed_work_and_follows_a_slowing_table() {
        let start = Instant::now();
        let at = |seconds: u64, done: u64| (start + Duration::from_secs(seconds), 1_000_000 + done);
        let mut rate = Rate { older: at(0, 0), newer: at(0, 0) };
        assert_eq!(rate.per_second(at(20, 2000)), 100.0);
        assert_eq!(rate.per_second(at(40, 2400)), 20.0);
    }

    #[test]
    fn a_time_left_that_means_nothing_is_left_out() {
        let progress = Progress { done: 1000, total: Some(601_000) };
        assert_eq!(figures(progress, 2000.0), "1,000 of 601,000, 2,000/s, 5m left");
        assert_eq!(figures(progress, 0.0), "1,000 of 601,000, 0.0/s");
    }
}
