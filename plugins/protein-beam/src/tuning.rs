//! The search's constants. All are in moves unless they say otherwise.
//!
//! They were found on seeds from 1,000,000 up, by varying them one at a time and all at once. The
//! score is flat around them. The weights are fitted under them, so fit again after a change.

/// How much more the first units of clutter cost than later ones: the weight of its square root.
pub const CONCAVITY: f32 = 7.0;
/// The share of a gain or loss on a neighbouring edge that is expected to last until that edge bonds.
pub const NEIGHBOUR_SHARE: f32 = 0.7;
/// The share of a gain or loss on the opposite edge that is expected to last until that edge bonds.
pub const OPPOSITE_SHARE: f32 = 0.75;
/// When the costs of two ways to grow differ by less than this, having both is better than either.
pub const SMOOTH_MIN_WIDTH: f32 = 0.7;
/// How far the network's estimate for an edge may fall below the rough one.
pub const ROUGH_ESTIMATE_MARGIN: f32 = 0.4;
/// Added to the estimate for a move that bonds its edge.
pub const BOND_BIAS: f32 = -0.2;
/// The shortlist's threshold starts this far above the last layer's, less one move.
pub const THRESHOLD_SLACK: f32 = 0.18;

// Positions that are alike fail together, so each doubling of their number costs this much.
/// The penalty for shortlisted moves that leave the same mismatches on the same edge.
pub const SAME_PROPOSAL_PENALTY: f32 = 0.1;
/// The penalty for shortlisted moves that bond the same edge.
pub const SAME_BOND_PENALTY: f32 = 0.06;
/// The penalty for nodes with the same mismatches on the same edge.
pub const SAME_MISMATCH_PENALTY: f32 = 0.11;
/// The penalty for nodes that work on the same edge of the same rectangle.
pub const SAME_EDGE_PENALTY: f32 = 0.06;

/// A protein of at most this many cells is tiny: every move on it is tried.
pub const TINY_AREA: usize = 12;
/// Trying every move is expensive, so it is done only for the best one in this many nodes.
pub const TINY_ONE_IN: usize = 6;
/// The most nodes of a layer for which every move is tried.
pub const TINY_MAX_NODES: usize = 256;

/// A flip or rotation at the edge is tried only where matching this many cells at each of its ends
/// would be good enough. With 3 a game takes half a move more, and hardly less time.
pub const LUCKY_CELLS: usize = 4;
/// The points of clutter that are added to the gain that the screen asks of a preparation. From -1
/// to 3 the score is the same: a laxer screen costs as much in time as it saves in moves.
pub const SCREEN_MARGIN: i32 = 2;
/// The fewest windows that a preparation must clear, however good its position is. Asking for fewer
/// passes many lines, and saves no moves.
pub const MIN_WINDOWS: i32 = 3;
