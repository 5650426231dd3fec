// How the page names each measure. The host decides the figures, places and winners.

/** For each measure: its title, its column's heading, its range, and what it means. */
export const GAME_MEASURES = {
  mean: { title: "Mean score", column: "", bounds: [-Infinity, Infinity], hint: "" },
  relative: {
    title: "Relative score",
    column: "Relative",
    bounds: [0, 1],
    hint: ": the mean of a solver's share of the best score on each board",
  },
  rank: {
    title: "Mean rank",
    column: "Mean rank",
    bounds: [1, Infinity],
    hint: ": the mean of a solver's place on each board",
  },
};
