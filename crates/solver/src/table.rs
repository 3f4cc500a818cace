//! The one table of levels and algorithms.
//!
//! It feeds the parser of `--level`, `list`, batches and the conformance tests, so a new level is
//! one row here.

use relsieve_ac::{Network, Style};
use relsieve_join::Horizon;
use relsieve_kernel::BuildError;
use relsieve_r1mc as r1mc;
use relsieve_rstar::{self as rstar, Dual};

/// A level, or one level for each M.
pub struct Family {
    /// The name that `--level` takes, before any `:M`.
    pub name: &'static str,
    /// Whether the name is followed by `:M`.
    pub takes_m: bool,
    /// Its name in the literature.
    pub literature: &'static str,
    /// When it holds, in one line.
    pub summary: &'static str,
    /// For an M, the levels directly below it. That it implies itself at a lesser M goes unsaid.
    pub implies: fn(usize) -> Vec<(&'static Family, usize)>,
    /// The ways to enforce it. The first is named `default`.
    pub algorithms: &'static [Algorithm],
}

/// Adds a level's propagators to a network whose domains are arc consistent. The second argument
/// is M. Constraints that it does not replace get their usual propagators afterwards.
pub type Install = fn(&mut Network, usize, Horizon) -> Result<(), BuildError>;

/// One way to enforce a level.
pub struct Algorithm {
    /// The name that `--algorithm` takes.
    pub name: &'static str,
    /// The greatest M that it serves, if there is one.
    pub max_m: Option<usize>,
    /// How single constraints are propagated.
    pub style: Style,
    /// What it adds to that.
    pub install: Option<Install>,
}

impl Algorithm {
    /// An algorithm that looks at one constraint at a time.
    pub const fn plain(name: &'static str, style: Style) -> Self {
        Self { name, max_m: None, style, install: None }
    }

    /// An algorithm that adds propagators to arc consistency.
    pub const fn relational(name: &'static str, install: Install) -> Self {
        Self { name, max_m: None, style: Style::Exact, install: Some(install) }
    }

    const fn pairwise(name: &'static str, install: Install) -> Self {
        Self { max_m: Some(2), ..Self::relational(name, install) }
    }
}

/// Every family, weaker ones first.
pub static FAMILIES: &[&Family] = &[&FC, &GAC, &R1, &MAXRPWC, &WRSTAR, &RSTAR, &RNIC, &AUTO];

static FC: Family = Family {
    name: "fc",
    takes_m: false,
    literature: "forward checking",
    summary: "gac holds on every constraint that has at most one unfixed variable",
    implies: |_| vec![],
    algorithms: &[Algorithm::plain("default", Style::Forward)],
};

/// Generalised arc consistency, which every relational level implies.
pub static GAC: Family = Family {
    name: "gac",
    takes_m: false,
    literature: "(G)AC",
    summary: "every value has a valid tuple in each of its constraints",
    implies: |_| vec![(&FC, 1)],
    algorithms: &[
        Algorithm::plain("default", Style::Exact),
        Algorithm::plain("gac2001", Style::Gac2001),
    ],
};

static R1: Family = Family {
    name: "r1",
    takes_m: true,
    literature: "R(1,m)C",
    summary: "every value extends to every combination of up to M constraints on its variable",
    implies: |_| vec![(&GAC, 1)],
    algorithms: &[
        Algorithm::relational("default", |n, m, horizon| {
            r1mc::install(n, m, r1mc::Method::Adaptive, horizon)
        }),
        Algorithm::relational("vvp-search", |n, m, _| {
            r1mc::install(n, m, r1mc::Method::PerValue, Horizon::Short)
        }),
        Algorithm::relational("all-search", |n, m, _| {
            r1mc::install(n, m, r1mc::Method::Enumerate, Horizon::Short)
        }),
        Algorithm::relational("join", |n, m, _| {
            r1mc::install(n, m, r1mc::Method::Join, Horizon::Short)
        }),
    ],
};

static MAXRPWC: Family = Family {
    name: "maxrpwc",
    takes_m: false,
    literature: "maxRPWC",
    summary: "every value has, in each constraint, one tuple with a partner in all that overlap it",
    implies: |_| vec![(&R1, 2)],
    algorithms: &[Algorithm::relational("default", |n, _, _| r1mc::install_maxrpwc(n))],
};

static WRSTAR: Family = Family {
    name: "wrstar",
    takes_m: true,
    literature: "wR(*,m)C",
    summary: "as rstar:M, over the combinations of a minimal dual graph",
    implies: |_| vec![(&RSTAR, 2)],
    algorithms: &[Algorithm::relational("default", rstar::install_weak)],
};

static RSTAR: Family = Family {
    name: "rstar",
    takes_m: true,
    literature: "R(*,m)C",
    summary: "every tuple extends to every combination of up to M constraints that holds its own",
    implies: |m| vec![(&MAXRPWC, 1), (&R1, m), (&WRSTAR, m)],
    algorithms: &[
        Algorithm::relational("default", |n, m, horizon| {
            rstar::install(n, m, rstar::Method::Adaptive, horizon)
        }),
        Algorithm::relational("search", |n, m, horizon| {
            rstar::install(n, m, rstar::Method::PerTuple, horizon)
        }),
        Algorithm::relational("all-search", |n, m, horizon| {
            rstar::install(n, m, rstar::Method::Enumerate, horizon)
        }),
        Algorithm::relational("join", |n, m, horizon| {
            rstar::install(n, m, rstar::Method::Join, horizon)
        }),
        Algorithm::pairwise("dual-ac3", |n, m, _| rstar::install_dual(n, m, Dual::Ac3)),
        Algorithm::pairwise("dual-ac2009", |n, m, _| rstar::install_dual(n, m, Dual::Ac2009)),
    ],
};

static RNIC: Family = Family {
    name: "rnic",
    takes_m: false,
    literature: "RNIC",
    summary: "every tuple extends to all neighbouring constraints at once",
    implies: |_| vec![(&RSTAR, 2)],
    algorithms: &[Algorithm::relational("default", |n, _, _| rstar::install_rnic(n))],
};

pub(crate) static AUTO: Family = Family {
    name: "auto",
    takes_m: false,
    literature: "adaptive",
    summary: "gac where it is affordable, and probes where search thrashes; no promise of strength",
    implies: |_| vec![],
    algorithms: &[Algorithm::plain("default", Style::Affordable)],
};
