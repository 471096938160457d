//! The status and the options of a packed position: by the compiled rules, or else by the interpreter.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Effect, Halt, Position, Program, Rule, Ruleset, Shape, Status, Value};

use super::Failure;
use super::clauses::Walk;
use super::closures::{Code, Compiler};
use super::edits::Edits;
use super::keys::Keys;
use super::runtime::Runtime;
use super::terms::Scope;
use super::word::MOST_WORDS;

pub struct Rules {
    program: Arc<Program>,
    /// In the order of their precedence.
    statuses: Vec<(Status, Walk)>,
    moves: Vec<Walk>,
    /// Outside of loops.
    work_of_statuses: usize,
    work_of_moves: usize,
    pub runtime: Runtime,
    /// How often the interpreter has had to step in.
    pub interpreted: usize,
}

impl Rules {
    pub fn new(program: Arc<Program>, sorts: bool) -> Option<Self> {
        let mut runtime = Runtime::new(Keys::new(program.shape, sorts)?);
        let mut compiler = Compiler::new(&program.definitions, &mut runtime);
        let (mut statuses, mut moves, mut work_of_statuses, mut work_of_moves) = (Vec::new(), Vec::new(), 0, 0);
        for rule in &program.rules {
            let (walk, work) = compiler
                .within(Scope::of_position(program.shape), |compiler| compile(rule, program.shape, compiler))?;
            *if rule.is_move() { &mut work_of_moves } else { &mut work_of_statuses } += work;
            match rule.effect {
                Effect::Illegal => statuses.push((Status::Illegal, walk)),
                Effect::Win => statuses.push((Status::Win, walk)),
                Effect::End => statuses.push((Status::End, walk)),
                Effect::Move(_) | Effect::MoveToEach(_) => moves.push(walk),
            }
        }
        compiler.finish()?;
        statuses.sort_by_key(|(status, _)| *status as u8);
        Some(Rules { program, statuses, moves, work_of_statuses, work_of_moves, runtime, interpreted: 0 })
    }

    /// Of the key at this place of the stack.
    #[inline]
    pub fn status(&mut self, at: usize, budget: &Budget) -> Result<Status, Halt> {
        if let Some(status) = if self.statuses.is_empty() { Some(Status::Open) } else { self.compiled_status(at) } {
            return Ok(status);
        }
        let position = self.for_interpreter(at)?;
        self.program.status(&position, &mut budget.meter())
    }

    fn compiled_status(&mut self, at: usize) -> Option<Status> {
        self.runtime.load(at)?;
        self.runtime.machine.spend(16 + self.work_of_statuses)?;
        for (status, walk) in &self.statuses {
            if walk(&mut self.runtime)? {
                return Some(*status);
            }
        }
        Some(Status::Open)
    }

    /// Stacks the keys of the options of an open position. After a fault, those before it are there.
    pub fn list_options(&mut self, at: usize, budget: &Budget) -> Result<(), Failure> {
        let (height, runtime) = (self.runtime.keys.words.len(), &mut self.runtime);
        let loaded = runtime.load(at).and_then(|()| runtime.machine.spend(self.work_of_moves));
        if loaded.and_then(|()| self.moves.iter().try_for_each(|walk| walk(runtime).map(drop))).is_some() {
            return Ok(());
        }
        runtime.keys.words.truncate(height);
        let (position, program, mut failure) = (self.for_interpreter(at)?, self.program.clone(), None);
        let listed = program.each_option(&position, &mut budget.meter(), &mut |parts| {
            // Any error ends the listing.
            failure = self.list(parts).err();
            failure.as_ref().map_or(Ok(()), |_| Err(Stop::Digits.into()))
        });
        failure.map_or(listed.map_err(Failure::from), Err)
    }

    /// Stacks the keys of these components, as one option.
    pub fn list(&mut self, parts: &[Position]) -> Result<(), Failure> {
        let runtime = &mut self.runtime;
        runtime.keys.start_option();
        let listed = parts.iter().try_for_each(|part| {
            runtime.clear();
            runtime.machine.spend(64 + 8 * part.items())?;
            let value = runtime.import(&Value::from(part), MOST_WORDS)?;
            runtime.list_component(value)
        });
        listed.and_then(|()| runtime.end_option()).ok_or_else(|| {
            runtime.keys.abandon_option();
            runtime.machine.stop.take().map_or(Failure::TooLarge, Failure::from)
        })
    }

    /// After the compiled rules have failed; it is an error if that was at a limit.
    #[cold]
    fn for_interpreter(&mut self, at: usize) -> Result<Position, Halt> {
        self.runtime.machine.spend(200);
        self.runtime.machine.within_limits()?;
        self.interpreted += 1;
        Ok(self.runtime.keys.position(at))
    }
}

fn compile(rule: &Rule, shape: Shape, compiler: &mut Compiler) -> Option<Walk> {
    #[inline(always)]
    fn list(component: &Code, runtime: &mut Runtime) -> Option<()> {
        let value = component.get(runtime)?;
        runtime.list_component(value)
    }
    compiler.walk(&rule.clauses, &mut |compiler| match &rule.effect {
        Effect::Illegal | Effect::Win | Effect::End => Some(Box::new(|_| Some(true))),
        Effect::Move(components) => {
            let edits = if let [only] = &components[..] {
                compiler.uncounted(|compiler| Edits::new(only, shape, compiler))
            } else {
                None
            };
            let components = compiler.exprs(components)?;
            let build: Walk = Box::new(move |runtime| {
                runtime.keys.start_option();
                components.iter().try_for_each(|component| list(component, runtime))?;
                runtime.end_option().map(|()| false)
            });
            let Some(edits) = edits else { return Some(build) };
            Some(Box::new(move |runtime| {
                let (height, floor) = (runtime.stack.len(), runtime.floor);
                let Some(key) = edits.key(runtime) else {
                    // A failure may have left a comprehension unfinished.
                    runtime.stack.truncate(height);
                    runtime.floor = floor;
                    return build(runtime);
                };
                runtime.machine.reserve(&mut runtime.keys.words, 1)?;
                runtime.keys.words.push(key);
                Some(false)
            }))
        }
        Effect::MoveToEach(each) => {
            let components = compiler.walk(&each.clauses, &mut |compiler| {
                let component = compiler.expr(&each.item)?;
                Some(Box::new(move |runtime| list(&component, runtime).map(|()| false)))
            })?;
            Some(Box::new(move |runtime| {
                runtime.keys.start_option();
                components(runtime)?;
                runtime.end_option().map(|()| false)
            }))
        }
    })
}
