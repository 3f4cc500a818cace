//! Items and options, as posed.

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The item's number. Primary items come first.
    pub item: u32,
    /// The number of its colour, from [`Problem::add_colour`].
    pub colour: Option<u32>,
}

impl Entry {
    /// An item with no colour.
    pub fn plain(item: usize) -> Self {
        Self { item: item as u32, colour: None }
    }
}

/// Why an option cannot be added.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    /// It names an item or a colour that the problem does not have.
    #[error("the option has an item or a colour that the problem does not have")]
    Unknown,
    /// It holds the item with this name twice.
    #[error("the option holds the item {0} twice")]
    Repeated(String),
    /// It gives a colour to the primary item with this name.
    #[error("{0} is a primary item, and only secondary items take a colour")]
    ColouredPrimary(String),
}

/// An exact-cover problem.
///
/// A solution is a set of options that covers each primary item once and each secondary item at
/// most once, except that options may share a secondary item to which they give the same colour.
/// Options are numbered from 0. One with no primary item keeps its number, but is never chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    items: Vec<String>,
    primary_count: usize,
    colours: Vec<String>,
    entries: Vec<Entry>,
    /// Where each option starts in `entries`, and where the last one ends.
    starts: Vec<usize>,
    /// For each item, the options that can be chosen and hold it, with the colour that they give it.
    holders: Vec<Vec<Holder>>,
}

/// An option, seen from one of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holder {
    pub option: u32,
    pub colour: Option<u32>,
}

impl Problem {
    /// A problem with these items and no options.
    pub fn new(primary: Vec<String>, secondary: Vec<String>) -> Self {
        let primary_count = primary.len();
        let mut items = primary;
        items.extend(secondary);
        let holders = vec![Vec::new(); items.len()];
        Self { items, primary_count, colours: vec![], entries: vec![], starts: vec![0], holders }
    }

    /// Adds a colour and returns its number.
    pub fn add_colour(&mut self, name: impl Into<String>) -> u32 {
        self.colours.push(name.into());
        self.colours.len() as u32 - 1
    }

    /// Adds an option and returns its number.
    pub fn add_option(&mut self, entries: &[Entry]) -> Result<usize, OptionError> {
        self.validate(entries)?;
        let option = self.option_count();
        self.entries.extend(entries);
        self.starts.push(self.entries.len());
        if self.can_choose(option) {
            for &Entry { item, colour } in entries {
                self.holders[item as usize].push(Holder { option: option as u32, colour });
            }
        }
        Ok(option)
    }

    fn validate(&self, entries: &[Entry]) -> Result<(), OptionError> {
        for entry in entries {
            let name = self.items.get(entry.item as usize).ok_or(OptionError::Unknown)?;
            match entry.colour {
                Some(colour) if colour as usize >= self.colours.len() => {
                    return Err(OptionError::Unknown);
                }
                Some(_) if self.is_primary(entry) => {
                    return Err(OptionError::ColouredPrimary(name.clone()));
                }
                _ => {}
            }
        }
        let mut items: Vec<_> = entries.iter().map(|entry| entry.item as usize).collect();
        items.sort_unstable();
        match items.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(OptionError::Repeated(self.items[pair[0]].clone())),
            None => Ok(()),
        }
    }

    /// The names of the items, primary ones first.
    pub fn items(&self) -> &[String] {
        &self.items
    }

    /// How many of the items are primary.
    pub fn primary_count(&self) -> usize {
        self.primary_count
    }

    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The items of an option.
    pub fn option(&self, option: usize) -> &[Entry] {
        &self.entries[self.starts[option]..self.starts[option + 1]]
    }

    /// An option as it stands in a file, such as `A C X:1`.
    pub fn spell(&self, option: usize) -> String {
        let spell = |entry: &Entry| {
            let item = &self.items[entry.item as usize];
            match entry.colour {
                Some(colour) => format!("{item}:{}", self.colour(colour)),
                None => item.clone(),
            }
        };
        self.option(option).iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    /// Whether these options are a solution.
    pub fn is_solution(&self, options: &[usize]) -> bool {
        let mut covered: Vec<Option<Entry>> = vec![None; self.items.len()];
        let mut fits = |entry: &Entry| match covered[entry.item as usize].replace(*entry) {
            Some(earlier) => earlier.colour.is_some() && earlier == *entry,
            None => true,
        };
        options.iter().all(|&o| self.can_choose(o) && self.option(o).iter().all(&mut fits))
            && covered[..self.primary_count].iter().all(Option::is_some)
    }

    pub(crate) fn colour(&self, colour: u32) -> &str {
        &self.colours[colour as usize]
    }

    pub(crate) fn is_primary(&self, entry: &Entry) -> bool {
        (entry.item as usize) < self.primary_count
    }

    pub(crate) fn can_choose(&self, option: usize) -> bool {
        self.option(option).iter().any(|entry| self.is_primary(entry))
    }

    /// The options that can be chosen and hold `item`, in increasing order.
    pub(crate) fn holders(&self, item: usize) -> &[Holder] {
        &self.holders[item]
    }

    /// The holders of an entry's item that cannot share it with that entry.
    pub(crate) fn rivals(&self, entry: Entry) -> impl Iterator<Item = usize> {
        let clashes =
            move |holder: &&Holder| entry.colour.is_none() || holder.colour != entry.colour;
        self.holders(entry.item as usize)
            .iter()
            .filter(clashes)
            .map(|holder| holder.option as usize)
    }

    /// The holders of `item` in groups, of which a solution draws on at most one: each uncoloured
    /// holder alone, and then those of each colour together.
    pub(crate) fn rival_groups(&self, item: usize) -> Vec<Vec<u32>> {
        let mut holders = self.holders[item].clone();
        holders.sort_by_key(|holder| holder.colour);
        holders
            .chunk_by(|a, b| a.colour.is_some() && a.colour == b.colour)
            .map(|group| group.iter().map(|holder| holder.option).collect())
            .collect()
    }
}
