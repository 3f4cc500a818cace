//! Pairwise consistency as arc consistency on the dual problem, whose variables are the
//! constraints and whose values are their tuples.

use relsieve_ac::Network;
use relsieve_join::{Blocks, Combinations, Filtering, Scopes, Tables};
use relsieve_kernel::{
    BuildError, Chunk, Event, Halt, Priority, Progress, Propagator, Revision, Store, bits,
};
use relsieve_model::ConstraintId;

/// How a tuple looks for its partner in another constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dual {
    /// AC-3: through all live tuples of the other, from the first, each time.
    Ac3,
    /// Among the tuples that agree with it, by an index, starting with the one last found.
    Ac2009,
}

/// The tuples of `pair[0]` need a partner in `pair[1]`.
struct Arc {
    pair: [ConstraintId; 2],
    /// The columns of each shared variable.
    columns: Vec<[usize; 2]>,
    lookup: Option<Lookup>,
}

struct Lookup {
    /// The block of each tuple that needs a partner.
    blocks: Vec<u32>,
    /// The possible partners of each block. The one last found is moved to the front.
    partners: Vec<Vec<u32>>,
}

struct DualArcs {
    tables: Tables,
    arcs: Vec<Arc>,
    /// The live rows of the other constraint.
    live: Vec<Chunk>,
    /// The same, for random access. All zero between revisions.
    is_live: Vec<u64>,
}

/// Adds R(*,2)C to a network, or nothing for `m` = 1.
pub fn install_dual(network: &mut Network, m: usize, method: Dual) -> Result<(), BuildError> {
    let scopes = Scopes::open(network);
    let pairs = Combinations::up_to(network, &scopes, m.min(2), Filtering::Relations)?;
    let mut tables = Tables::of(network, &pairs)?;
    tables.post_all(network, &pairs);
    let mut arcs = Vec::new();
    for pair in
        pairs.iter().flat_map(|c| [[c.members[0], c.members[1]], [c.members[1], c.members[0]]])
    {
        let both = pair.map(|id| &tables[id]);
        let shared: Vec<_> = scopes.shared(pair[0], &pair).collect();
        let columns = shared
            .iter()
            .map(|var| both.map(|table| table.column(*var).expect("it is shared")))
            .collect();
        let mut lookup = None;
        if method == Dual::Ac2009 {
            let Blocks { count, mut of_rows } = Blocks::new(&both, &shared);
            let rows = of_rows[0].len() + of_rows[1].len();
            network.builder.meter().spend(8 * rows)?;
            if !network.builder.reserve(4 * rows + 56 * count) {
                return Err(BuildError::Combinations);
            }
            let mut partners = vec![Vec::new(); count];
            of_rows[1].iter().zip(0..).for_each(|(&block, row)| partners[block as usize].push(row));
            lookup = Some(Lookup { blocks: of_rows.swap_remove(0), partners });
        }
        arcs.push(Arc { pair, columns, lookup });
    }
    let events: Vec<_> =
        arcs.iter().map(|arc| Event::RowsDeleted(tables[arc.pair[1]].live())).collect();
    let handle =
        network.builder.add(DualArcs { tables, arcs, live: Vec::new(), is_live: Vec::new() });
    for (arc, event) in events.into_iter().enumerate() {
        network.builder.watch(handle.instance(arc), Priority::combination(2), [event]);
    }
    Ok(())
}

impl Propagator for DualArcs {
    #[inline(always)]
    fn revise(&mut self, instance: usize, store: &mut Store) -> Revision {
        let Self { live, is_live, .. } = self;
        let Arc { pair, columns, lookup } = &mut self.arcs[instance];
        let [own, other] = pair.map(|id| &self.tables[id]);
        store.chunks(other.live()).clone_into(live);
        let left = if let Some(Lookup { blocks, partners }) = lookup {
            is_live.resize(is_live.len().max(other.index.tuples().len().div_ceil(64)), 0);
            live.iter().for_each(|chunk| is_live[chunk.at] |= chunk.bits);
            let left = store.retain_rows(own.live(), |row| {
                let partners = &mut partners[blocks[row] as usize];
                let found =
                    partners.iter().position(|&partner| bits::contains(is_live, partner as usize));
                found.map(|found| partners.swap(0, found)).is_some()
            });
            live.iter().for_each(|chunk| is_live[chunk.at] = 0);
            left
        } else {
            let (own_rows, other_rows) = (own.index.tuples(), other.index.tuples());
            let agree = |row, partner| {
                columns.iter().all(|&[a, b]| own_rows.cell(row, a) == other_rows.cell(partner, b))
            };
            let (mut meter, mut spent) = (store.meter.clone(), Ok(()));
            let left = store.retain_rows(own.live(), |row| {
                spent = spent.and_then(|()| meter.spend(16 * live.len()));
                spent.is_err()
                    || live.iter().flat_map(|chunk| chunk.rows()).any(|partner| agree(row, partner))
            });
            store.meter = meter;
            spent?;
            left
        };
        if left == 0 { Err(Halt::Wipeout) } else { Ok(Progress::Stable) }
    }

    fn blame(&self, instance: usize) -> &[ConstraintId] {
        &self.arcs[instance].pair
    }
}
