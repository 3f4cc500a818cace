//! The thresholds at which the engine changes method.

use crate::InstructionSet;

/// Defines each threshold with its default, and with the greatest value that tests draw for it.
/// Tests draw from 0 up, on networks so small that the defaults would leave most paths untried.
macro_rules! thresholds {
    ($($(#[$doc:meta])+ $name:ident = $default:expr, tested to $most:expr;)+) => {
        /// The thresholds at which the engine changes method. Any values give the same closures,
        /// solutions and `lex` trees at an exact level: they decide speed only.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            /// What propagators are compiled for.
            pub instruction_set: InstructionSet,
            $($(#[$doc])+ pub $name: usize,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { instruction_set: InstructionSet::widest(), $($name: $default,)+ }
            }
        }

        impl Tuning {
            /// Every threshold, with the greatest value that a test on a small network should draw.
            pub fn thresholds(&mut self) -> impl Iterator<Item = (&mut usize, usize)> {
                [$((&mut self.$name, $most),)+].into_iter()
            }
        }
    };
}

thresholds! {
    /// Up to this many words of state, copying them all at a decision beats logging each write.
    most_words_to_copy = 768, tested to 16;
    /// Up to this many live rows get a chunk each, so that a pass over them has no branch.
    most_rows_to_spread = 512, tested to 64;

    /// Past this many words, a packed row outweighs the cells that it stands for.
    widest_packed_row = 32, tested to 2;
    /// Masks take a bit a row for each value. Past this many values a column, rows are scanned.
    most_values_for_masks = 512, tested to 6;
    /// A table whose packed rows take at most this many words is quickest with no state at all.
    stateless_table_words = 256, tested to 40;
    /// From this many words of live packed rows down, a pass over them beats Compact-Table.
    packed_table_words = 2048, tested to 200;
    /// Packed rows are copied anew once only one in this many is valid.
    repack_ratio = 8, tested to 3;
    /// Compact-Table looks at this many rows before its masks, since a few support most values.
    sampled_rows = 24, tested to 4;
    /// What a look at one value's mask costs, in rows of a pass that would do instead.
    mask_look_cost = 8, tested to 1;
    /// A bit matrix may always have this many cells.
    small_matrix_cells = 1 << 16, tested to 16;
    /// Beyond that, it may have this many for each allowed pair; a sparser relation is a table.
    matrix_cells_a_pair = 256, tested to 2;

    /// Up to this many assignments, a table beats any propagator that knows the rule.
    tiny_product = 64, tested to 8;
    /// The same for two variables, whose table is a bit matrix.
    tiny_pair_product = 64 * 64, tested to 8;
    /// Up to this many assignments, an expression with no exact filter is a table.
    small_product = 4096, tested to 30;
    /// The same for one or two variables.
    small_pair_product = 1 << 16, tested to 30;
    /// Up to this many, a part of a larger expression gets a table and a hidden variable.
    subterm_product = 256, tested to 30;
    /// The steps that a diagram may take before search has earned it any: about a millisecond.
    thrifty_steps = 1 << 12, tested to 8;
    /// The most that a diagram may ever take where a weaker propagator is allowed.
    affordable_steps = 1 << 18, tested to 60;
    /// The same for a sum, whose bounds are nearly as strong and far quicker.
    affordable_sum_steps = 1 << 13, tested to 30;
    /// A diagram with at most this many paths is one table.
    few_paths = 4096, tested to 8;
    /// So is one with at most this many paths for each edge.
    few_paths_an_edge = 16, tested to 1;
    /// The rows of one table in the chain of a larger diagram, where its layers allow so few.
    segment_rows = 128, tested to 16;

    /// An allDifferent on at most this many values keeps all its domains in one vector.
    small_all_different_values = 16, tested to 3;
    /// An allDifferent with more tuples is counted by its diagram before it is listed.
    most_permutations = 1 << 16, tested to 8;
    /// A semijoin reads every live row, so past this many, masks and searches are quicker.
    most_semijoin_rows = 512, tested to 30;
    /// A component of this many constraints or more that M covers is one combination.
    large_component = 10, tested to 6;
    /// Dropping a redundant pair takes a walk, so past this many pairs a constraint all are kept.
    most_pairs_a_constraint = 128, tested to 2;
    /// Below this many, only a long search repays looking for them.
    fewest_pairs_a_constraint = 3, tested to 1;
    /// The join of a pair is one table if it has at most this many rows for each row of the two.
    pair_join_growth = 3, tested to 2;
    /// The effort of writing out one row of a join.
    effort_a_joined_row = 24, tested to 2;

    /// A search must be this many times longer than its set-up to be worth more set-up.
    rebuild_ratio = 8, tested to 1;
    /// A search with fewer leaves is a dive, however long it takes, and keeps its engine.
    leaves_before_rebuild = 32, tested to 3;
    /// The failures before the first restart.
    first_restart = 10, tested to 2;
    /// The failures at one depth that first count as thrashing.
    thrashing_failures = 500, tested to 2;

    /// The effort, about a millisecond's, before search first looks at the structure of a network.
    effort_before_structure = 1 << 18, tested to 1;
    /// However short the search, min-fill may then take this effort.
    least_min_fill_effort = 1 << 17, tested to 1 << 13;
    /// So may `auto`, to set its first relational level up.
    least_challenge_effort = 1 << 20, tested to 1 << 17;
    /// A cluster is narrow if it has at most 2 to this power assignments.
    narrow_cluster_bits = 24, tested to 12;
    /// A separator with at most 2 to this power assignments is always worth its records.
    small_separator_bits = 16, tested to 4;
}
