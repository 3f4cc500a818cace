//! The table that papers print: groups as rows and levels as columns, in a block for each measure.

use crate::label::{Names, labels};
use crate::notes::MERGED;
use crate::number::{NONE, count};
use crate::part::Part;
use crate::table::{Cell, Section, Table};
use crate::{By, Measure, Report};

const OF_SEARCH: [Measure; 4] =
    [Measure::Solved, Measure::Nodes, Measure::BacktrackFree, Measure::Time];
const OF_ROOT: [Measure; 3] = [Measure::Removals, Measure::BacktrackFree, Measure::Time];

/// The name of a block, and what its figures are.
fn describe(measure: Measure, is_root_only: bool) -> [&'static str; 2] {
    match measure {
        Measure::Solved if is_root_only => ["Finished", "instances whose closure was reached"],
        Measure::Solved => ["Solved", "instances, within the limits"],
        Measure::BacktrackFree if is_root_only => ["Solved without search", "instances"],
        Measure::BacktrackFree => ["Backtrack-free", "instances solved with no wrong decision"],
        Measure::Nodes => ["Nodes", "mean number of branches x = a"],
        Measure::Failures => ["Failures", "mean number of wipe-outs"],
        Measure::Time => ["Typical time", "geometric mean of CPU time"],
        Measure::MeanTime => ["Mean time", "arithmetic mean of CPU time"],
        Measure::Removals => ["Values removed", "mean at the root, from the declared domains"],
        Measure::Tuples => ["Tuples removed", "mean at the root, beyond arc consistency"],
    }
}

pub fn table(report: &Report, names: Names) -> Table {
    let (setups, is_root_only) = (report.setups(), report.is_root_only());
    let measures = match &report.options.measures[..] {
        [] if is_root_only => &OF_ROOT[..],
        [] => &OF_SEARCH[..],
        chosen => chosen,
    };
    let are_all_merged = report.archive.instances.iter().all(|runs| runs.subject.merge_scopes);
    let row = |part: &Part, measure: Measure| {
        let (group, cells) = (&part.group, part.measure(measure));
        let column = |setup| group.setups.iter().position(|own| own == setup);
        let levels = setups.iter().map(|s| column(s).map_or(NONE.into(), |c| cells[c].clone()));
        let is_merged = group.rows.iter().all(|row| row.subject.merge_scopes) && !are_all_merged;
        let name =
            if is_merged { format!("{} ({MERGED})", group.name) } else { group.name.clone() };
        [name, count(group.rows.len())].map(Cell::from).into_iter().chain(levels).collect()
    };
    let section = |&measure: &Measure| {
        let [name, facts] = describe(measure, is_root_only).map(String::from);
        let rows = report.parts().map(|part| row(part, measure)).collect();
        Section { name, facts, rows, remarks: Vec::new() }
    };
    let heading = |label: String| match label.split_once(' ').filter(|_| label.len() > 12) {
        Some((level, rest)) => [level.into(), rest.into()],
        None => [String::new(), label],
    };
    let group = if report.options.by == By::Instance { "instance" } else { "family" };
    let headings = [group.into(), "instances".into()].into_iter().chain(labels(&setups, names));
    let is_partly_solved =
        report.parts().any(|p| (1..p.group.rows.len()).contains(&p.summaries.best_solved));
    let basis =
        if is_partly_solved { " Means are over the instances that some level solved." } else { "" };
    Table {
        title: "Levels side by side",
        headings: headings.map(heading).collect(),
        sections: measures.iter().map(section).collect(),
        caption: report.conditions(names)
            + if are_all_merged { " All have their scopes merged." } else { "" }
            + basis,
        best: "the best of a row; for time, the winners: those that no other level beats on \
               instances solved, or else on time by more than the noise",
        is_by_level: true,
    }
}
