use super::bits::Bits;
use super::facts::{Fact, Facts, Full};
use crate::budget::{Budget, Meter, Stop};

pub enum Part<B> {
    Value(u32),
    Key(B),
}

pub trait Board: Sync {
    type Set: Bits;
    fn each_option(&self, set: Self::Set, visit: impl FnMut(Self::Set));
    fn trimmed(&self, set: Self::Set) -> Self::Set;
    fn component(&self, set: Self::Set) -> Self::Set;
    fn part(&self, component: Self::Set) -> Part<Self::Set>;
    fn effort(&self, component: Self::Set) -> u32;
}

pub struct BoardSearch<G: Board> { pub board: G, pub facts: Facts<G::Set>, pub nodes: u64 }
enum Pause { Full, Stop(Stop) }
impl From<Full> for Pause { fn from(_: Full) -> Self { Pause::Full } }
impl From<Stop> for Pause { fn from(s: Stop) -> Self { Pause::Stop(s) } }

impl<G: Board> BoardSearch<G> {
    pub fn new(board: G) -> Self { BoardSearch { board, facts: Facts::new(), nodes: 0 } }
    pub fn value(&mut self, set: G::Set, budget: &Budget) -> Result<u32, Stop> {
        loop {
            let mut w = Worker { board: &self.board, facts: &self.facts, options: Vec::new(), meter: budget.meter(), nodes: 0 };
            let r = w.sum(set);
            self.nodes += w.nodes;
            match r { Ok(v) => return Ok(v), Err(Pause::Full) => self.facts.make_room(budget)?, Err(Pause::Stop(s)) => return Err(s) }
        }
    }
}

#[derive(Clone, Copy)]
struct Choice<B> { largest: B, key: B, rest: B, offset: u32, effort: u32, fact: Fact }

struct Worker<'a, G: Board> { board: &'a G, facts: &'a Facts<G::Set>, options: Vec<Choice<G::Set>>, meter: Meter<'a>, nodes: u64 }

impl<G: Board> Worker<'_, G> {
    fn sum(&mut self, mut set: G::Set) -> Result<u32, Pause> {
        let mut total = 0;
        while set != G::Set::EMPTY {
            let component = self.board.component(set);
            set = set ^ component;
            total ^= match self.board.part(component) {
                Part::Value(value) => value,
                Part::Key(key) => match self.facts.get(key).value() { Some(v) => v, None => {
                    let mut value = 0;
                    while !self.has_value(component, key, value)? { value += 1 }
                    value
                }},
            };
        }
        Ok(total)
    }

    fn has_value(&mut self, set: G::Set, key: G::Set, wanted: u32) -> Result<bool, Pause> {
        let mut fact = self.facts.get(key);
        if fact.rules_out(wanted) || fact.value().is_some() { return Ok(!fact.rules_out(wanted)); }
        self.meter.spend(64)?;
        self.nodes += 1;
        let k = crate::knobs();
        let first = self.options.len();
        let board = self.board;
        let mut reached = 0u128;
        board.each_option(set, |left| {
            let left = board.trimmed(left);
            let (mut largest, mut unseen) = (G::Set::EMPTY, left);
            while unseen != G::Set::EMPTY {
                let c = board.component(unseen);
                unseen = unseen ^ c;
                if largest == G::Set::EMPTY || c.count() > largest.count() { largest = c }
            }
            let (key, fact) = match if largest == G::Set::EMPTY { Part::Value(0) } else { board.part(largest) } { Part::Value(v) => (G::Set::EMPTY, Fact::is(v)), Part::Key(key) => (key, fact) };
            self.options.push(Choice { largest, key, rest: left ^ largest, offset: 0, effort: 0, fact });
        });
        let last = self.options.len();
        for o in &mut self.options[first..] { if o.key != G::Set::EMPTY { o.fact = self.facts.get(o.key) } }
        let mut kept = first;
        for at in first..last {
            let mut o = self.options[at];
            if o.rest != G::Set::EMPTY && o.rest.count() <= k[4] { o.offset = self.sum(o.rest)?; o.rest = G::Set::EMPTY; }
            if let (Some(v), true) = (o.fact.value(), o.rest == G::Set::EMPTY) { reached |= 1 << (v ^ o.offset); fact = fact.and_not(v ^ o.offset); continue }
            o.effort = board.effort(o.largest) + k[8] * o.rest.count();
            self.options[kept] = o; kept += 1;
        }
        let mut result = None;
        if reached >> wanted & 1 == 1 && k[7] == 1 { self.options.truncate(first); return Ok(false) }
        let order = |i: u32| if k[5] == 0 { i } else if i == 0 { wanted } else { i - 1 };
        for i in 0..=wanted {
            if reached >> wanted & 1 == 1 { break }
            let v = order(i);
            if reached >> v & 1 == 1 || fact.rules_out(v) && k[5] == 0 { continue }
            if fact.rules_out(v) { continue }
            self.options[first..kept].sort_unstable_by_key(|o| (o.effort + k[6] * (0..(v ^ o.offset)).filter(|&j| !o.fact.rules_out(j)).count() as u32 + k[9] * (o.fact.0 & 255).count_ones()) as i32);
            let mut found = false;
            for at in first..kept {
                let o = self.options[at];
                if o.rest == G::Set::EMPTY && o.fact.rules_out(v ^ o.offset) { continue }
                let t = v ^ o.offset ^ self.sum(o.rest)?;
                if if o.key == G::Set::EMPTY { o.fact.value() == Some(t) } else { self.has_value(o.largest, o.key, t)? } { found = true; break }
            }
            if found { reached |= 1 << v; fact = fact.and_not(v) } else if k[5] == 0 || v != wanted { result = Some(v); break }
        }
        if result.is_none() && reached >> wanted & 1 == 0 { result = Some(wanted) }
        self.options.truncate(first);
        self.facts.learn(key, result.map_or(fact, Fact::is))?;
        Ok(result == Some(wanted))
    }
}
