//! The search's constants. All are in moves unless they say otherwise.
//!
//! They were found by simultaneous perturbation: pairs of short runs on seeds from 1,000,000 up,
//! each with every constant nudged at random, and a step towards the better official score.

/// How much more the first units of clutter cost than later ones: the weight of its square root.
pub const CONCAVITY: f32 = 8.0;
/// The share of a gain or loss on a neighbouring edge that is expected to last until its turn.
pub const NEIGHBOUR_WEAR: f32 = 0.85;
/// The same for the opposite edge.
pub const OPPOSITE_WEAR: f32 = 0.9;
/// Two ways to grow whose costs are closer than this are better than either alone.
pub const CHOICE: f32 = 0.8;
/// How far the rows behind an edge may put its cost below the rough estimate.
pub const LUCK: f32 = 0.2;
/// Added to the network's estimate of an edge.
pub const EDGE_BIAS: f32 = 0.0;
/// Added to the guess for a move that bonds its edge.
pub const BOND_BIAS: f32 = 0.0;
/// Added when the next move is to be made on another edge.
pub const SWITCH_BIAS: f32 = 0.0;
/// How far above last layer's bar, less a move, the shortlist's bar starts.
pub const BAR_SLACK: f32 = 0.25;
/// A flip or inversion this far under the shortlist's bar is also tried at half its depth.
pub const SECOND_DEPTH: f32 = 0.15;

// Positions that are alike fail together, so each doubling of their number costs this much.
/// For shortlisted moves that leave the same mismatches on the same edge.
pub const SAME_PROPOSAL: f32 = 0.1;
/// For shortlisted moves that bond the same edge.
pub const SAME_BOND: f32 = 0.08;
/// For positions with the same mismatches on the same edge.
pub const SAME_MISMATCH: f32 = 0.1;
/// For positions that work on the same edge of the same rectangle.
pub const SAME_EDGE: f32 = 0.04;
