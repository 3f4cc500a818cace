//! The order of the main levels, drawn for people.

use crate::Level;

impl Level {
    /// The levels that a paper is likely to compare, no two of which are equal.
    pub fn main() -> Vec<Self> {
        let names = "fc,gac,rpwc,r1:2,maxrpwc,rstar:2,r1:3,wrstar:3,rstar:3,wrnic,rnic,\
            rpc,maxrpc,pc,r2:2,nsac,nic,sac,poac,cdc,dc,minimal";
        Self::parse_list(names).expect("these are built in")
    }
}

/// The order of [`Level::main`] as a tree, in which each level has under it those directly below it.
/// One that has been drawn before is in brackets.
pub fn draw_order() -> String {
    let levels = Level::main();
    let is_above: Vec<Vec<bool>> =
        levels.iter().map(|a| levels.iter().map(|b| a != b && a.implies(b)).collect()).collect();
    let all = || (0..levels.len()).rev();
    let is_next =
        |a: usize, b: usize| is_above[a][b] && !all().any(|c| is_above[a][c] && is_above[c][b]);
    let (mut text, mut is_drawn) = (String::new(), vec![false; levels.len()]);
    // Each level still to draw, with what stands before its name and before its children.
    let tops = all().filter(|&b| !all().any(|a| is_above[a][b]));
    let mut open: Vec<_> = tops.map(|top| (top, String::new(), String::new())).collect();
    while let Some((level, branch, indent)) = open.pop() {
        if std::mem::replace(&mut is_drawn[level], true) {
            text += &format!("{branch}({})\n", levels[level]);
            continue;
        }
        text += &format!("{branch}{}\n", levels[level]);
        for (place, below) in all().filter(|&below| is_next(level, below)).enumerate() {
            let (branch, onward) =
                if place == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            open.push((below, format!("{indent}{branch}"), format!("{indent}{onward}")));
        }
    }
    text
}
