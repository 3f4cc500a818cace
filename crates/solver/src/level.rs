//! The names of levels, and their order.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use relsieve_search::Probe;

use crate::NameError;
use crate::stage::Recipe;
use crate::table::{AUTO, Algorithm, FAMILIES, Family, GAC};

/// A consistency level, such as `gac`, `rstar:2` or `singleton:r1:2`.
#[derive(Clone)]
pub struct Level {
    /// The probes around the family, outermost first.
    pub(crate) probes: Vec<Probe>,
    pub(crate) family: &'static Family,
    /// 1 for a family that takes no M.
    pub(crate) m: usize,
}

impl Level {
    /// How deep `singleton:` may nest. Each one multiplies the time by the number of values.
    const MAX_PROBES: usize = 16;

    /// A level of a family, which need not be one of [`FAMILIES`]. `m` is at least 1.
    pub fn new(family: &'static Family, m: usize) -> Self {
        Self { probes: Vec::new(), family, m: if family.takes_m { m.max(1) } else { 1 } }
    }

    /// Generalised arc consistency.
    pub fn gac() -> Self {
        Self::new(&GAC, 1)
    }

    /// Whatever pays, with no promise of strength.
    pub fn auto() -> Self {
        Self::new(&AUTO, 1)
    }

    /// The levels that are compared unless the user names others.
    pub fn defaults() -> Vec<Self> {
        Self::parse_list("gac,r1:2,r1:3,rstar:2,rstar:3").expect("these are in the table")
    }

    /// Reads names that are separated by commas. A comma inside parentheses separates nothing.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, NameError> {
        let mut inside = false;
        let names = text.split(|c| {
            inside = c == '(' || (inside && c != ')');
            c == ',' && !inside
        });
        names.map(str::parse).collect()
    }

    /// Every exact level of the table with M up to `max_m`, and each kind of probe.
    pub fn samples(max_m: usize) -> Vec<Self> {
        let exact = FAMILIES.iter().filter(|family| family.name != AUTO.name);
        let plain = exact.flat_map(|&family| {
            (1..=if family.takes_m { max_m } else { 1 }).map(move |m| Self::new(family, m))
        });
        let probing = "sac,poac,singleton:fc,singleton:r1:2,singleton:rstar:2,singleton:sac";
        plain.chain(Self::parse_list(probing).expect("these are in the table")).collect()
    }

    /// The names of the algorithms that enforce this level. The first is `default`.
    pub fn algorithms(&self) -> Vec<&'static str> {
        self.fitting_algorithms().map(|algorithm| algorithm.name).collect()
    }

    fn fitting_algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        self.family.algorithms.iter().filter(|a| a.max_m.is_none_or(|max_m| self.m <= max_m))
    }

    /// What a stage is built from, for the algorithm with this name.
    pub(crate) fn recipe(&self, name: Option<&str>) -> Result<Recipe, NameError> {
        let name = name.unwrap_or("default");
        let found = self.fitting_algorithms().find(|a| a.name.eq_ignore_ascii_case(name));
        let unknown = || NameError::new(&format!("{self} algorithm"), name, self.algorithms());
        let Algorithm { style, install, .. } = *found.ok_or_else(unknown)?;
        Ok(Recipe { install: install.map(|install| (install, self.m)), ..Recipe::plain(style) })
    }

    /// Whether this level's domains lie within those of `other`, on every network.
    pub fn implies(&self, other: &Self) -> bool {
        fn nests(mine: &[Probe], theirs: &[Probe]) -> bool {
            let mut mine = mine.iter();
            theirs.iter().all(|probe| mine.any(|own| own >= probe))
        }
        nests(&self.probes, &other.probes) && self.family_implies(other)
    }

    fn family_implies(&self, other: &Self) -> bool {
        // With M = 1 there is no combination, so every family that takes an M is `gac`.
        let plain = |family: &'static Family, m| match (family.takes_m, m) {
            (true, 1) => (&GAC, 1),
            _ => (family, m),
        };
        let (goal, goal_m) = plain(other.family, other.m);
        let mut reached = vec![plain(self.family, self.m)];
        let mut next = 0;
        while let Some(&(family, m)) = reached.get(next) {
            if family.name == goal.name && m >= goal_m {
                return true;
            }
            for (weaker, m) in (family.implies)(m) {
                if !reached.iter().any(|known| (known.0.name, known.1) == (weaker.name, m)) {
                    reached.push((weaker, m));
                }
            }
            next += 1;
        }
        false
    }

    fn parse(name: &str) -> Option<Self> {
        let within = |probe, mut level: Self| {
            level.probes.insert(0, probe);
            (level.family.name != AUTO.name).then_some(level)
        };
        if let Some(inner) = name.strip_prefix("singleton:") {
            return within(Probe::Singleton, Self::parse(inner)?);
        }
        for (prefix, family) in [("r(1,", "r1"), ("r(*,", "rstar"), ("wr(*,", "wrstar")] {
            if let Some(m) = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(")c")) {
                return Self::parse(&format!("{family}:{m}"));
            }
        }
        let (family, m) = match name.split_once(':') {
            Some((family, m)) => (family, Some(m.parse().ok().filter(|&m| m > 0)?)),
            None if name == "ac" => return Some(Self::gac()),
            None if name == "sac" => return within(Probe::Singleton, Self::gac()),
            None if name == "poac" => return within(Probe::Partition, Self::gac()),
            None => (name, None),
        };
        let family = FAMILIES.iter().find(|f| f.name == family && f.takes_m == m.is_some())?;
        Some(Self::new(family, m.unwrap_or(1)))
    }

    fn key(&self) -> (&[Probe], &str, usize) {
        (&self.probes, self.family.name, self.m)
    }
}

impl FromStr for Level {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = text.to_lowercase().replace(char::is_whitespace, "");
        let shallow = name.matches("singleton:").count() <= Self::MAX_PROBES;
        shallow.then(|| Self::parse(&name)).flatten().ok_or_else(|| {
            NameError::new("level", text, crate::catalogue().into_iter().map(|entry| entry.name))
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (outer, inner) = match self.probes.split_last() {
            Some((Probe::Partition, outer)) => (outer, "poac".to_owned()),
            Some((Probe::Singleton, outer)) if self.family.name == GAC.name => {
                (outer, "sac".to_owned())
            }
            _ if self.family.takes_m => {
                (&self.probes[..], format!("{}:{}", self.family.name, self.m))
            }
            _ => (&self.probes[..], self.family.name.to_owned()),
        };
        f.pad(&("singleton:".repeat(outer.len()) + &inner))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Level {}

impl Hash for Level {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
