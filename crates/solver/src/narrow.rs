//! When search goes along a tree decomposition: always under `btd`, and under `fast` once the part
//! of the network where it thrashes is narrow, or once solutions are too many to list.

use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};

use num_bigint::BigUint;
use relsieve_decomposition::{Cluster, Decomposition};
use relsieve_kernel::{Halt, Store};
use relsieve_model::VarId;
use relsieve_search::{Btd, Counted, OnSolution, Pause, Tree};

use crate::Choice;
use crate::course::{Course, unless_ended};
use crate::residual::{Residual, bits};
use crate::stage::Stage;

/// Search grows this many times longer from one look at the structure to the next.
const LOOK_GROWTH: u64 = 3;
/// What is not sure to pay gets one part in this many of the effort so far.
const SHARE: u64 = 12;
/// What nearly always pays gets this many times the effort so far.
const AMPLE: u64 = 4;
/// Under `btd`, min-fill gets this effort, and this many times that of setting the engine up.
const MIN_FILL_EFFORT: (u64, u64) = (1 << 26, 64);

pub struct Narrowness {
    /// The effort of search at which the next look is due.
    pub due: u64,
}

/// What one walk along a decomposition is for.
#[derive(Clone, Copy)]
enum Aim {
    /// It gives up if the effort passes with none.
    Solutions {
        effort: u64,
        first_only: bool,
    },
    Count,
}

impl Narrowness {
    pub fn new(course: &Course, is_wanted: bool) -> Self {
        // A look reads each constraint, which is a small part of posting it.
        let first = course.config.tuning.effort_before_structure as u64;
        let due = if first == 0 { 0 } else { first.max(course.root.set_up_effort / 2) };
        Self { due: if is_wanted { due } else { u64::MAX } }
    }

    /// Looks at what is left of the network, and searches along it for as long as that promises.
    pub fn look(&mut self, course: &mut Course) -> ControlFlow<Pause> {
        let (spent, solutions) = (course.spent(), course.tree.counters.solutions);
        // A list cannot start again.
        if solutions > 0 && !course.only_counts {
            self.due = u64::MAX;
            return Continue(());
        }
        if solutions == 0 {
            let effort = (spent / SHARE).max(course.config.tuning.least_min_fill_effort as u64);
            let first_only = course.only_counts;
            course.walk(effort, |residual, store, tree| {
                let coarse = residual.coarse(store);
                let effort = promise(&coarse, store, tree.recently_refuted(), spent)?;
                Some((coarse, Aim::Solutions { effort, first_only }))
            })?;
            if course.tree.counters.solutions > 0 {
                return course.count_along_decomposition().map_continue(|never| match never {});
            }
        } else {
            let is_plenty = solutions >= course.tree.counters.failures;
            let least = course.config.tuning.least_min_fill_effort as u64;
            let effort = (if is_plenty { spent } else { spent / SHARE }).max(least);
            course.walk(effort, |residual, store, _| {
                let tree = for_counting(residual, store, is_plenty)?;
                Some((tree, Aim::Count))
            })?;
        }
        self.due = course.spent().saturating_mul(LOOK_GROWTH) + 1;
        Continue(())
    }
}

/// The clusters that have a variable to search.
fn open_clusters<'d>(tree: &'d Decomposition, store: &Store) -> impl Iterator<Item = &'d Cluster> {
    tree.clusters().iter().filter(|cluster| !cluster.own.iter().all(|&var| store.is_fixed(var)))
}

/// The share of the unfixed variables that the largest cluster has.
fn largest_share(tree: &Decomposition, store: &Store) -> f64 {
    let unfixed = open_clusters(tree, store).map(|cluster| cluster.own.len()).sum::<usize>();
    (tree.width() + 1) as f64 / unfixed.max(1) as f64
}

fn is_narrow(cluster: &Cluster, store: &Store) -> bool {
    bits(cluster.variables(), store) <= store.tuning().narrow_cluster_bits as f64
}

/// The effort that a decomposition deserves, given the variables on which search has been failing.
fn promise(tree: &Decomposition, store: &Store, refuted: &[VarId], spent: u64) -> Option<u64> {
    open_clusters(tree, store).nth(1)?;
    let homes = tree.homes();
    let in_narrow = |var: &&VarId| is_narrow(&tree.clusters()[homes[var.index()]], store);
    let is_in_narrow_part = 8 * refuted.iter().filter(in_narrow).count() >= 7 * refuted.len();
    match largest_share(tree, store) <= 0.5 {
        _ if is_in_narrow_part => Some(spent.saturating_mul(AMPLE)),
        true => Some(spent / SHARE),
        false => None,
    }
}

/// Where solutions are plenty, every separator saves listing some. Where failures are, a free
/// choice of variables is worth more, and only a real split repays starting again.
fn for_counting(residual: &Residual, store: &Store, is_plenty: bool) -> Option<Decomposition> {
    let fine = &residual.tree;
    if residual.is_cut_short || open_clusters(fine, store).nth(1).is_none() {
        return None;
    }
    if is_plenty || fine.clusters().iter().all(|cluster| is_narrow(cluster, store)) {
        return Some(fine.clone());
    }
    Some(residual.coarse(store)).filter(|coarse| largest_share(coarse, store) <= 0.75)
}

impl Course<'_, '_> {
    /// The whole of `--search btd`.
    pub fn search_along_decomposition(&mut self) -> ControlFlow<Pause, Infallible> {
        let aim = Aim::Solutions { effort: u64::MAX, first_only: self.only_counts };
        self.walk(self.min_fill_effort(), |residual, store, _| {
            Some((residual.coarse(store), aim))
        })?;
        self.count_along_decomposition()
    }

    fn count_along_decomposition(&mut self) -> ControlFlow<Pause, Infallible> {
        self.walk(self.min_fill_effort(), |residual, _, _| {
            Some((residual.tree.clone(), Aim::Count))
        })?;
        unreachable!("a count is never suspended")
    }

    fn min_fill_effort(&self) -> u64 {
        MIN_FILL_EFFORT.0 + MIN_FILL_EFFORT.1 * self.root.set_up_effort
    }

    /// Decomposes what is left at the root, and walks along what `choose` makes of that.
    fn walk(
        &mut self,
        min_fill_effort: u64,
        choose: impl FnOnce(&Residual, &Store, &Tree) -> Option<(Decomposition, Aim)>,
    ) -> ControlFlow<Pause> {
        let (model, config, mut choice, mut counted) = (self.model, self.config, None, None);
        // A level that `auto` took up won its heat with no records, which do much of its work.
        let promoted = self.moved.take_if(|stage| stage.plan.level != config.level);
        let pause = self.on_stage(|stage, tree, on_solution| {
            let (detour, closure) = tree.start_detour(&mut stage.engine);
            let residual =
                closure.and_then(|()| Ok(Residual::of(stage, (model, config), min_fill_effort)?));
            let pause = match residual {
                Ok(residual) => match choose(&residual, &stage.engine.store, tree) {
                    Some((along, aim)) => {
                        let clusters = open_clusters(&along, &stage.engine.store).count();
                        let counts = matches!(aim, Aim::Count);
                        choice =
                            Some(Choice::Decomposition { width: along.width(), clusters, counts });
                        let bytes = stage.free_bytes;
                        let btd = Btd::new(&along, &stage.engine.store, residual.is_exact, bytes);
                        pursue(aim, btd, stage, tree, on_solution, &mut counted)
                    }
                    None => Pause::Suspended,
                },
                // The search itself will meet it, and count it.
                Err(Halt::Wipeout) => Pause::Suspended,
                Err(halt) => Pause::Halted(halt),
            };
            tree.end_detour(&mut stage.engine, detour);
            pause
        });
        self.moved = promoted.or(self.moved.take());
        if let Some(choice) = choice {
            self.choices.retain(|earlier| !matches!(earlier, Choice::Decomposition { .. }));
            self.choices.push(choice);
        }
        self.counted = counted;
        unless_ended(pause)
    }
}

fn pursue(
    aim: Aim,
    mut btd: Btd,
    Stage { engine, .. }: &mut Stage,
    tree: &mut Tree,
    on_solution: &mut OnSolution,
    counted: &mut Option<BigUint>,
) -> Pause {
    let now = engine.store.meter.effort();
    match aim {
        Aim::Solutions { effort, first_only } => {
            btd.list(tree, engine, now.saturating_add(effort), first_only, on_solution)
        }
        Aim::Count => {
            let Counted { pause, solutions } = btd.count(tree, engine);
            *counted = Some(solutions);
            pause
        }
    }
}
