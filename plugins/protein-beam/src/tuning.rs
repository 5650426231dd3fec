//! The search's constants. All are in moves unless they say otherwise.
//!
//! They were found on seeds from 1,000,000 up, by varying them one at a time and all at once. The
//! score is flat around them. The weights are fitted under them, so fit again after a change.

/// How much more the first units of clutter cost than later ones: the weight of its square root.
pub const CONCAVITY: f32 = 7.0;
/// The share of a gain or loss on a neighbouring edge that is expected to last until its turn.
pub const NEIGHBOUR_WEAR: f32 = 0.7;
/// The same for the opposite edge.
pub const OPPOSITE_WEAR: f32 = 0.75;
/// Two ways to grow whose costs are closer than this are better than either alone.
pub const CHOICE: f32 = 0.7;
/// How far the rows behind an edge may put its cost below the rough estimate.
pub const LUCK: f32 = 0.4;
/// Added to the guess for a move that bonds its edge.
pub const BOND_BIAS: f32 = -0.2;
/// How far above last layer's bar, less a move, the shortlist's bar starts.
pub const BAR_SLACK: f32 = 0.28;

// Positions that are alike fail together, so each doubling of their number costs this much.
/// For shortlisted moves that leave the same mismatches on the same edge.
pub const SAME_PROPOSAL: f32 = 0.1;
/// For shortlisted moves that bond the same edge.
pub const SAME_BOND: f32 = 0.06;
/// For positions with the same mismatches on the same edge.
pub const SAME_MISMATCH: f32 = 0.11;
/// For positions that work on the same edge of the same rectangle.
pub const SAME_EDGE: f32 = 0.06;

/// A protein of at most this many cells is tiny: every move on it is tried.
pub const TINY_AREA: usize = 12;
/// That is dear, so it is done only for the best of every so many nodes, and for no more than these.
pub const TINY_ONE_IN: usize = 6;
pub const TINY_MOST: usize = 256;
