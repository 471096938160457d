//! Evaluates nodes one number at a time. `None` means that the interpreter must take over, or that a limit was reached.

use std::iter::successors;
use std::sync::Arc;

use smallvec::SmallVec;
use sprague_core::budget::{Budget, Stop, Work, deeper};

use super::code::{Function, Listing, Node, Query, Register, Source, Step};
use super::op::Op;
use super::sieve::Sieve;

const STEPS_PER_CHECK: u64 = 1 << 16;
/// Deeper recursion is left to the interpreter.
const DEEPEST_CALL: usize = 1000;
/// The interpreter walks longer collections without storing them.
pub const LONGEST_COLLECTION: i64 = 1 << 22;

/// Says whether the walk may end here.
pub type Body<'a> = dyn FnMut(&mut Machine) -> Option<bool> + 'a;

pub struct Machine {
    pub registers: Vec<i64>,
    budget: Budget,
    /// The limit behind the last `None`, if it was one.
    pub stop: Option<Stop>,
    functions: Arc<[Function]>,
    sieve: Sieve,
    /// Lists to use again, so that a position allocates nothing.
    spare: Vec<Vec<i64>>,
    steps: u64,
    calls: usize,
    deepest_call: usize,
}

impl Machine {
    pub fn new(registers: usize, functions: Vec<Function>) -> Self {
        Machine {
            registers: vec![0; registers],
            budget: Budget::unlimited(),
            stop: None,
            functions: functions.into(),
            sieve: Sieve::default(),
            spare: Vec::new(),
            steps: 0,
            calls: 0,
            deepest_call: 0,
        }
    }

    pub fn start(&mut self, budget: &Budget) {
        (self.budget, self.stop) = (budget.clone(), None);
        self.deepest_call = DEEPEST_CALL.min(budget.host().deepest_recursion());
    }

    /// Records `steps` of work, each of about a nanosecond.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps as u64;
        if self.steps < STEPS_PER_CHECK { Some(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Option<()> {
        self.stop = self.stop.or(self.budget.charge(Work::nanos(std::mem::take(&mut self.steps))).err());
        self.stop.is_none().then_some(())
    }

    /// Hands the budget the work that it has not been told of.
    pub fn finish(&mut self) {
        self.budget.record(Work::nanos(std::mem::take(&mut self.steps)));
    }

    #[inline]
    pub fn within_limits(&mut self) -> Result<(), Stop> {
        self.stop.take().map_or(Ok(()), Err)
    }

    #[inline(always)]
    pub fn reserve<T>(&mut self, list: &mut Vec<T>, extra: usize) -> Option<()> {
        if list.capacity() - list.len() >= extra { Some(()) } else { self.grow(list, extra) }
    }

    #[cold]
    fn grow<T>(&mut self, list: &mut Vec<T>, extra: usize) -> Option<()> {
        self.budget.reserve(list, extra).map_err(|stop| self.stop = Some(stop)).ok()
    }

    pub fn is_prime(&mut self, number: i64) -> Option<bool> {
        self.spend(if number >> 27 > 0 { 200 } else { 4 })?;
        Some(self.sieve.is_prime(number, &self.budget))
    }

    pub fn enter_call(&mut self) -> Option<()> {
        (self.calls < self.deepest_call).then(|| self.calls += 1)
    }

    pub fn leave_call(&mut self) {
        self.calls -= 1;
    }

    /// Lends an empty list.
    #[inline]
    pub fn with_list<T>(&mut self, work: impl FnOnce(&mut Self, &mut Vec<i64>) -> T) -> T {
        let mut list = self.spare.pop().unwrap_or_default();
        let result = work(self, &mut list);
        list.clear();
        self.spare.push(list);
        result
    }

    #[inline(always)]
    pub fn number(&mut self, node: &Node) -> Option<i64> {
        match node {
            Node::Constant(number) => Some(*number),
            Node::Register(register) => Some(self.registers[*register]),
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: &Node) -> Option<i64> {
        match node {
            Node::Binary(op, pair) => op.apply(self.number(&pair[0])?, self.number(&pair[1])?),
            _ => self.control(node),
        }
    }

    #[inline(never)]
    fn control(&mut self, node: &Node) -> Option<i64> {
        match node {
            Node::Constant(_) | Node::Register(_) | Node::Binary(..) => self.number(node),
            Node::IsPrime(number) => {
                let number = self.number(number)?;
                Some(self.sieve.is_prime(number, &self.budget).into())
            }
            Node::If(parts) => {
                let branch = if self.number(&parts[0])? != 0 { &parts[1] } else { &parts[2] };
                self.number(branch)
            }
            Node::All(conditions) => {
                for condition in conditions {
                    if self.number(condition)? == 0 {
                        return Some(0);
                    }
                }
                Some(1)
            }
            Node::Exists(steps) => self.exists(steps).map(i64::from),
            Node::Call(function, arguments) => self.call(*function, arguments),
            Node::Query(query, source, number) => {
                let number = self.number(number)?;
                self.with_members(source, |this, members| {
                    this.spend(if matches!(query, Query::Len | Query::Index) { 0 } else { members.len() })?;
                    let fold = |op: Op, start, rest: &[i64]| rest.iter().try_fold(start, |a, &b| op.apply(a, b));
                    match *query {
                        Query::Fold(op) => fold(op, number, members),
                        Query::Reduce(op) => members.split_first().and_then(|(&first, rest)| fold(op, first, rest)),
                        Query::Len => Some(members.len() as i64),
                        Query::Contains => Some(members.contains(&number).into()),
                        Query::Index => members.get(usize::try_from(number).ok()?).copied(),
                    }
                })
            }
        }
    }

    fn call(&mut self, function: usize, arguments: &[Node]) -> Option<i64> {
        self.spend(32)?;
        let functions = self.functions.clone();
        let Function { registers, body } = &functions[function];
        let arguments: SmallVec<[i64; 4]> = arguments.iter().map(|node| self.number(node)).collect::<Option<_>>()?;
        let saved = SmallVec::<[i64; 8]>::from_slice(&self.registers[registers.clone()]);
        self.enter_call()?;
        self.registers[registers.start..][..arguments.len()].copy_from_slice(&arguments);
        let result = deeper(|| self.number(body));
        self.leave_call();
        self.registers[registers.clone()].copy_from_slice(&saved);
        result
    }

    #[inline(always)]
    pub fn exists(&mut self, steps: &[Step]) -> Option<bool> {
        match steps {
            [] => Some(true),
            [Step::If(condition)] => self.number(condition).map(|holds| holds != 0),
            _ => self.walk(steps, steps.len(), &[], &mut |_| Some(true)),
        }
    }

    /// Runs `body` for each way through the first `depth` steps, and says whether it ended the walk.
    /// A way is of no use unless it passes the other steps too and leaves none of `results` negative.
    pub fn walk(&mut self, steps: &[Step], depth: usize, results: &[Node], body: &mut Body) -> Option<bool> {
        for (at, step) in steps[..depth].iter().enumerate() {
            match step {
                Step::If(condition) if self.number(condition)? == 0 => return Some(false),
                Step::If(_) => {}
                Step::Let(register, value) => self.registers[*register] = self.number(value)?,
                Step::For(register, source) => {
                    return self.walk_each(*register, source, (&steps[at + 1..], depth - at - 1, results), body);
                }
            }
        }
        body(self)
    }

    fn walk_each(
        &mut self,
        register: Register,
        source: &Source,
        (rest, depth, results): (&[Step], usize, &[Node]),
        body: &mut Body,
    ) -> Option<bool> {
        let mut visit = |this: &mut Self, member: i64| {
            this.spend(16)?;
            this.registers[register] = member;
            this.walk(rest, depth, results, body)
        };
        let Source::Range(first, last) = source else {
            return self.with_members(source, |this, members| {
                members
                    .iter()
                    .map(|&member| visit(this, member))
                    .find(|ended| *ended != Some(false))
                    .unwrap_or(Some(false))
            });
        };
        let (first, last) = (self.number(first)?, self.number(last)?);
        for (done, member) in (1u64..).zip(first..=last) {
            let ended = visit(self, member);
            let worth_a_look = ended.is_none() || done >= 8 && done.is_power_of_two();
            if worth_a_look && self.is_spent(register, member..=last, rest, results) {
                break;
            }
            if ended? {
                return Some(true);
            }
        }
        Some(false)
    }

    #[inline]
    pub fn with_members<T>(&mut self, source: &Source, work: impl FnOnce(&mut Self, &[i64]) -> Option<T>) -> Option<T> {
        match source {
            Source::Constants(members) => work(self, members),
            _ => self.with_list(|this, list| {
                this.append(source, list)?;
                work(this, list)
            }),
        }
    }

    fn append(&mut self, source: &Source, list: &mut Vec<i64>) -> Option<()> {
        let start = list.len();
        match source {
            Source::Range(first, last) => {
                let (first, last) = (self.number(first)?, self.number(last)?);
                (last.saturating_sub(first) < LONGEST_COLLECTION).then(|| list.extend(first..=last))?;
            }
            Source::Constants(members) => list.extend_from_slice(members),
            Source::Items(nodes) => nodes.iter().try_for_each(|node| self.number(node).map(|item| list.push(item)))?,
            Source::Chain(sources) => sources.iter().try_for_each(|source| self.append(source, list))?,
            Source::If(condition, sources) => {
                let branch = usize::from(self.number(condition)? == 0);
                self.append(&sources[branch], list)?;
            }
            Source::Each(steps, item) => {
                self.walk(steps, steps.len(), &[], &mut |this| {
                    this.reserve(list, 1)?;
                    list.push(this.number(item)?);
                    Some(false)
                })?;
            }
            Source::Sorted { members, distinct } => self.with_list(|this, sorted| {
                this.append(members, sorted)?;
                sorted.sort_unstable();
                if *distinct {
                    sorted.dedup();
                }
                list.append(sorted);
                Some(())
            })?,
            Source::Reversed(members) => {
                self.append(members, list)?;
                list[start..].reverse();
            }
            Source::Listing(listing, number, base) => {
                let (number, base) = (self.number(number)?, self.number(base)?);
                self.append_listing(*listing, number, base, list)?;
            }
        }
        self.spend(list.len() - start)
    }

    pub fn append_listing(&mut self, listing: Listing, number: i64, base: i64, list: &mut Vec<i64>) -> Option<()> {
        let within = |member: &i64| *member <= number;
        match listing {
            Listing::Divisors | Listing::PrimeFactors | Listing::Digits if number < 0 => return None,
            Listing::Digits | Listing::Powers if base < 2 => return None,
            Listing::Squares if number > LONGEST_COLLECTION * LONGEST_COLLECTION => return None,
            Listing::Divisors => self.sieve.divisors(number, list, &self.budget),
            Listing::PrimeFactors => self.sieve.each_prime_factor(number, &self.budget, |prime| list.push(prime)),
            Listing::Digits => {
                let start = list.len();
                let prefixes = successors(Some(number), |&rest| (rest >= base).then(|| rest / base));
                list.extend(prefixes.map(|rest| rest % base));
                list[start..].reverse();
            }
            Listing::Primes => list.extend_from_slice(self.sieve.primes_up_to(number, &self.budget)?),
            Listing::Squares => list.extend((1..number.max(0).isqrt() + 1).map(|root| root * root)),
            Listing::Fibonacci => {
                let pairs = successors(Some((1i64, 1i64)), |&(a, b)| Some((b, a.checked_add(b)?)));
                list.extend(pairs.map(|(_, member)| member).take_while(within));
            }
            Listing::Powers => list.extend(successors(Some(1i64), |power| power.checked_mul(base)).take_while(within)),
        }
        // Factoring a large number takes far longer than its list suggests.
        self.spend(if number >> 32 > 0 { 1 << 12 } else { 64 })
    }
}
