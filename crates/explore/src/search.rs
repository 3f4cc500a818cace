//! The tree of a search, and the board at any of its nodes.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Result, ensure};
use relsieve_explain::Trace;
use relsieve_model::{Value, VarId};
use relsieve_solver::{Assumption, Config, Deletion, Node, Search, SearchEvent, Solver, Status};
use serde::{Deserialize, Serialize};

use crate::deduce::lost;
use crate::reason::{Line, Teller};
use crate::scene::{Items, Move, Scene};
use crate::stage::Stage;
use crate::views::stage;

/// The searches that make one tree. `fast` restarts.
pub(crate) const ORDERS: [Search; 4] = [Search::Lex, Search::Dom, Search::DomDdeg, Search::DomWdeg];
/// The most nodes that are sent to be drawn. The search goes on, and the counts cover it all.
const MAX_NODES: usize = 2_000;

/// A branch: `var = value`, or its refutation.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Choice {
    var: u32,
    value: Value,
    is_decision: bool,
}

#[derive(Serialize)]
struct Fork {
    /// Neither this nor `choice` is there at the root.
    parent: Option<usize>,
    choice: Option<Choice>,
    label: String,
    end: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Tree {
    /// In the order of the search.
    nodes: Vec<Fork>,
    node_count: u64,
    failures: u64,
    solutions: u64,
    is_finished: bool,
    seconds: f64,
}

#[derive(Serialize)]
pub(crate) struct Visit {
    picture: serde_json::Value,
    /// What the last branch strikes, with all that follows from it.
    items: Items,
    /// The contradiction, at a node that fails.
    failure: Option<Line>,
}

/// Searches for one solution, or for `all`.
pub(crate) fn tree(stage: &dyn Stage, all: bool, config: &Config) -> Result<Tree> {
    ensure!(ORDERS.contains(&config.search), "{} makes no single tree", config.search);
    let (model, start) = (stage.model(), Instant::now());
    let mut solver = Solver::new(model, config)?;
    let settle = |var| Some(Assumption::Is(var, *model.domain(var).values().first()?));
    solver.assume(&stage.idle().into_iter().filter_map(settle).collect::<Vec<_>>());

    let root = Fork { parent: None, choice: None, label: String::new(), end: None };
    // The decisions on the path whose refutations are still to come, each as its node's parent.
    let (mut nodes, mut node_count, mut open) = (vec![root], 1, Vec::new());
    let observer = |event: SearchEvent, _: &Node| {
        node_count += u64::from(matches!(event, SearchEvent::Branch(_)));
        let last = nodes.len() - 1;
        match event {
            _ if node_count > MAX_NODES as u64 => {}
            SearchEvent::Branch(branch) => {
                let (var, value, is_decision) = (branch.var, branch.value, branch.is_decision);
                let (parent, label) = if is_decision {
                    open.push(last);
                    (Some(last), model.affirm(var, value))
                } else {
                    (open.pop(), model.deny(var, value))
                };
                let choice = Some(Choice { var: var.0, value, is_decision });
                nodes.push(Fork { parent, choice, label, end: None });
            }
            SearchEvent::Failure(_) => nodes[last].end = Some("failure"),
            SearchEvent::Solution => nodes[last].end = Some("solution"),
            _ => {}
        }
        ControlFlow::Continue(())
    };
    let outcome = solver.search().observe(observer).solve((!all).then_some(1))?;
    Ok(Tree {
        nodes,
        node_count,
        failures: outcome.failures,
        solutions: outcome.solutions,
        is_finished: outcome.complete || (!all && outcome.solutions > 0),
        seconds: start.elapsed().as_secs_f64(),
    })
}

/// The board at the end of a path. Where the level fails, it is the board as the level leaves it.
pub(crate) fn visit(scene: &Scene, path: &[Choice], config: &Config) -> Result<Visit> {
    let root = &*stage(scene)?;
    let model = root.model();
    ensure!(path.iter().all(|c| (c.var as usize) < model.variables().len()), "no such variable");
    let mut solver = Solver::new(model, config)?;
    let mut close = |path: &[Choice]| {
        let assume = |&Choice { var, value, is_decision }: &Choice| match is_decision {
            true => Assumption::Is(VarId(var), value),
            false => Assumption::IsNot(VarId(var), value),
        };
        solver.assume(&path.iter().map(assume).collect::<Vec<_>>());
        let status = solver.propagate()?;
        ensure!(status != Status::Unknown, "{} ran out of time", config.level);
        Ok((status == Status::Consistent).then(|| lost(root, &solver)))
    };
    let (mut before, mut chosen) = (Items::new(), Items::new());
    if let [above @ .., Choice { var, value, is_decision }] = path {
        before = close(above)?.unwrap_or_default();
        let values = model.domain(VarId(*var)).values().iter();
        let gone = values.filter(|&other| (other == value) != *is_decision);
        chosen.extend(gone.flat_map(|&other| root.strikes(&Deletion::Value(VarId(*var), other))));
    }
    let closure = close(path)?;
    let struck = closure.clone().unwrap_or_else(|| &before | &chosen);
    let items = &struck - &before;
    let mut reached = scene.then(Move::Suppose { items: struck });
    let mut failure = None;
    if closure.is_none() {
        let stage = &*stage(&reached)?;
        let teller = Teller { stage, trace: &Trace::new(stage.model(), config)? };
        failure = teller.last_line();
        reached.moves.push(Move::Suppose { items: teller.all_items() });
    }
    Ok(Visit { picture: stage(&reached)?.picture(), items, failure })
}
