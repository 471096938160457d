//! The patterns that stand for many games: codes with wildcards, and all subtraction sets within bounds.

use sprague_core::game::{Diagnostic, IntExt, abridged, joined};
use sprague_core::syntax::parse_natural;
use sprague_games::{code_rules, looks_like_code};

/// A code with a choice of characters in each place.
pub struct Codes(Vec<Vec<char>>);

impl Codes {
    /// `None` if the text is no code with a wildcard: `?` for an octal digit, or a class such as `[37]` or `[0-F]`.
    pub fn parse(text: &str) -> Result<Option<Self>, Diagnostic> {
        let is_code = text.contains('.') && text.chars().all(|c| c.is_ascii_hexdigit() || ".?![]-()".contains(c));
        if !is_code || !text.contains(['?', '[']) {
            return Ok(None);
        }
        let unreadable = || {
            Diagnostic::new(format!("cannot read the pattern `{}`", abridged(text)))
                .help("a wildcard is ? for an octal digit, or a class of digits such as [37] or [0-F]")
        };
        let upper = text.to_ascii_uppercase();
        let (mut places, mut rest) = (Vec::new(), upper.as_str());
        if rest.starts_with('.') {
            places.push(vec!['0']);
        }
        while let Some(first) = rest.chars().next() {
            rest = &rest[1..];
            places.push(match first {
                // A move that takes nothing must split.
                '?' if places.is_empty() => vec!['0', '4'],
                '?' => ('0'..='7').collect(),
                '[' => {
                    let (class, after) = rest.split_once(']').ok_or_else(unreadable)?;
                    rest = after;
                    digits_of(class).ok_or_else(unreadable)?
                }
                other => vec![other],
            });
        }
        let codes = Codes(places);
        if !looks_like_code(&codes.name(0)) {
            return Err(unreadable());
        }
        code_rules(&codes.name(0))?;
        Ok(Some(codes))
    }

    pub fn len(&self) -> usize {
        self.0.iter().fold(1, |product: usize, choices| product.saturating_mul(choices.len()))
    }

    pub fn name(&self, index: usize) -> String {
        pick(&self.0, index).into_iter().collect()
    }
}

fn digits_of(class: &str) -> Option<Vec<char>> {
    let (mut digits, mut rest) = (Vec::new(), class.as_bytes());
    while !rest.is_empty() {
        let (first, last, after) = match rest {
            [first, b'-', last, after @ ..] => (first, last, after),
            _ => (&rest[0], &rest[0], &rest[1..]),
        };
        if !first.is_ascii_hexdigit() || !last.is_ascii_hexdigit() || first > last {
            return None;
        }
        digits.extend((*first..=*last).filter(u8::is_ascii_hexdigit).map(char::from));
        rest = after;
    }
    digits.sort_unstable();
    digits.dedup();
    Some(digits).filter(|digits| !digits.is_empty())
}

/// One choice from each list, by its number in lexicographic order.
pub fn pick<T>(lists: &[impl AsRef<[T]>], mut index: usize) -> Vec<&T> {
    let mut picked = Vec::new();
    for choices in lists.iter().rev().map(AsRef::as_ref) {
        picked.push(&choices[index % choices.len()]);
        index /= choices.len();
    }
    picked.reverse();
    picked
}

/// The subtraction sets of amounts from `least` on, by their largest amount, then by the next largest, and so on.
pub struct Subsets {
    least: usize,
    amounts: usize,
    size: Option<usize>,
}

impl Subsets {
    /// From `1..20`, or `20` for the same.
    pub fn parse(bounds: &str, size: Option<usize>) -> Result<Self, Diagnostic> {
        let bound = |text: &str| {
            let too_large = || Diagnostic::new("the amounts of a survey's subtraction sets must be below 2^31");
            parse_natural(text.trim())?.to_usize().filter(|&amount| amount < 1 << 31).ok_or_else(too_large)
        };
        let (least, most) = bounds.split_once("..").unwrap_or(("1", bounds));
        let (least, most) = (bound(least)?, bound(most)?);
        if least == 0 || least > most {
            return Err(Diagnostic::new(format!("there are no subtraction sets inside {least}..{most}"))
                .help("a move takes at least 1; write subsets:1..12"));
        }
        let amounts = most - least + 1;
        if let Some(size) = size.filter(|size| !(1..=amounts).contains(size)) {
            return Err(Diagnostic::new(format!("no subtraction set inside {least}..{most} has {size} amounts")));
        }
        Ok(Subsets { least, amounts, size })
    }

    pub fn len(&self) -> usize {
        match self.size {
            Some(size) => choose(self.amounts, size),
            None => 2usize.saturating_pow(self.amounts as u32) - 1,
        }
    }

    pub fn name(&self, index: usize) -> String {
        let places: Vec<usize> = match self.size {
            None => (0..self.amounts).filter(|place| (index + 1) >> place & 1 == 1).collect(),
            Some(size) => combination(self.amounts, size, index),
        };
        format!("sub:{}", joined(places.into_iter().map(|place| self.least + place), ","))
    }
}

/// The binomial coefficient, or `usize::MAX` if that is less.
fn choose(n: usize, k: usize) -> usize {
    let Some(left) = n.checked_sub(k) else { return 0 };
    let step = |product: usize, i: usize| usize::try_from(product as u128 * (n - i) as u128 / (i + 1) as u128).ok();
    (0..k.min(left)).try_fold(1, step).unwrap_or(usize::MAX)
}

/// By the combinatorial number system.
fn combination(n: usize, size: usize, mut index: usize) -> Vec<usize> {
    let (mut places, mut above) = (vec![0; size], n);
    for k in (1..=size).rev() {
        let mut place = k - 1;
        while above - place > 1 {
            let middle = place.midpoint(above);
            if choose(middle, k) <= index { place = middle } else { above = middle }
        }
        (places[k - 1], above) = (place, place);
        index -= choose(place, k);
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    fn codes(pattern: &str) -> Vec<String> {
        let codes = Codes::parse(pattern).unwrap().unwrap();
        (0..codes.len()).map(|index| codes.name(index)).collect()
    }

    fn subsets(bounds: &str, size: Option<usize>) -> Vec<String> {
        let sets = Subsets::parse(bounds, size).unwrap();
        (0..sets.len()).map(|index| sets.name(index)).collect()
    }

    #[test]
    fn wildcards_stand_for_the_digits_that_fit_their_place() {
        assert_eq!(codes("?.[73]"), ["0.3", "0.7", "4.3", "4.7"]);
        assert_eq!(codes(".1([8-b])"), ["0.1(8)", "0.1(9)", "0.1(A)", "0.1(B)"]);
        assert_eq!(codes("0.???").len(), 512);
        for faulty in ["0.[", "0.[]", "0.[7-1]", "0.?]", "1.?", "??.7", "0.[?]"] {
            assert!(Codes::parse(faulty).is_err(), "{faulty}");
        }
    }

    #[test]
    fn sets_of_one_size_are_those_among_all_sets_in_the_same_order() {
        assert_eq!(
            subsets("2..4", None),
            ["2", "3", "2,3", "4", "2,4", "3,4", "2,3,4"].map(|set| format!("sub:{set}"))
        );
        for size in 1..=7 {
            let mut expected = subsets("7", None);
            expected.retain(|name| name.split(',').count() == size);
            assert_eq!(subsets("7", Some(size)), expected);
        }
        assert_eq!(Subsets::parse("1..1e9", Some(40)).unwrap().len(), usize::MAX);
    }
}
