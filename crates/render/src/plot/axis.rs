//! An axis over whole numbers of any size, with round ticks.

use sprague_core::game::{Int, IntExt};

/// Longer numbers are shortened.
const MOST_DIGITS: usize = 11;

/// Each number has a slot of equal width, and its tick stands in the middle of that.
#[derive(Clone)]
pub struct Axis {
    name: String,
    first: Int,
    slots: Int,
    /// Slot k stands for `first + k * stride`.
    stride: Int,
}

impl Axis {
    pub fn new(name: &str, first: Int, slots: Int) -> Self {
        Axis { name: name.to_owned(), first, slots, stride: Int::ONE }
    }

    pub fn with_stride(self, stride: u64) -> Self {
        Axis { stride: stride.into(), ..self }
    }

    /// Where a number's slot begins, from 0 to 1. It is clamped for numbers outside.
    pub fn start_of(&self, number: &Int) -> f64 {
        self.share(&((number - &self.first) / &self.stride)).clamp(0.0, 1.0)
    }

    pub fn middle_of(&self, number: &Int) -> f64 {
        self.start_of(number) + self.share(&Int::ONE) / 2.0
    }

    /// The middle of the slot in which a place lies.
    pub fn middle_near(&self, place: f64) -> f64 {
        self.slots.to_u64().map_or(place, |slots| ((place * slots as f64).floor() + 0.5) / slots as f64)
    }

    fn share(&self, slots: &Int) -> f64 {
        match slots.to_i64().zip(self.slots.to_i64()) {
            Some((slots, all)) => slots as f64 / all as f64,
            None => ((slots << 32) / &self.slots).to_f64().value() / 2f64.powi(32),
        }
    }

    /// Labels count from here, so that a window far out keeps short ones.
    fn origin(&self) -> Int {
        if self.first.to_string().len() > MOST_DIGITS { self.first.clone() } else { Int::ZERO }
    }

    pub fn name(&self) -> String {
        let origin = self.origin();
        if origin.is_zero() { self.name.clone() } else { format!("{} − {}", self.name, label(&origin)) }
    }

    /// At most `most` labels, each with its place from 0 to 1.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let step = round_up(&self.slots.ceil_div(&most.max(1).into())) * &self.stride;
        let (origin, end) = (self.origin(), &self.first + &self.slots * &self.stride);
        let first = match self.stride.is_one() {
            true => (&self.first - &origin).ceil_div(&step) * &step + &origin,
            false => self.first.clone(),
        };
        std::iter::successors(Some(first), |tick| Some(tick + &step))
            .take_while(|tick| *tick < end)
            .map(|tick| (self.middle_of(&tick), label(&(tick - &origin))))
            .collect()
    }
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is not below the number.
pub fn round_up(number: &Int) -> Int {
    let power = Int::from(10).pow(number.to_string().len() - 1);
    [1, 2, 5].map(|factor| &power * factor).into_iter().find(|round| round >= number).unwrap_or(power * 10)
}

/// Grouped in thousands, or with an exponent if it is long and round.
pub fn label(number: &Int) -> String {
    let digits = number.to_string();
    let significant = digits.trim_end_matches('0');
    match digits.len() {
        0..=4 => digits,
        5..=MOST_DIGITS => {
            let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
            groups.collect::<Vec<_>>().join(",")
        }
        len if significant.len() == 1 => format!("{significant}e{}", len - 1),
        len if significant.len() <= 4 => format!("{}.{}e{}", &significant[..1], &significant[1..], len - 1),
        len if len <= 30 => digits,
        len => format!("{}…{}", &digits[..10], &digits[len - 10..]),
    }
}
