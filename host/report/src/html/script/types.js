// The data that the host writes into the page (see summary.rs and replays.rs). Only for the checker.
// A game is a set of rules. A play is one solver's attempt at one board.

/**
 * @typedef {object} Summary
 * @property {string} version boardbench's version
 * @property {string[]} notes what the reader of any tab should know
 * @property {Contest[]} contests
 * @property {PlayIndex | null} only the play that the page was made for, if it was made for one
 * @property {number} latest the contest that was played last
 */

/** @typedef {{ contest: number, solver: number, board: number }} PlayIndex where a play is in the page */

/**
 * The plays of one board set under the same conditions.
 * @typedef {object} Contest
 * @property {number} index its place among the contests, which main.js adds
 * @property {string} id its name in the address, which no later run changes
 * @property {string} name the tab's name
 * @property {string} set
 * @property {string} game
 * @property {string} title
 * @property {string} headline
 * @property {string[]} warnings what the reader should know before trusting this tab's figures
 * @property {string[]} notes how to read the ranking
 * @property {boolean} lowerIsBetter
 * @property {"move" | "line"} unit what an answer is counted in
 * @property {Measure} measure what ranks the solvers
 * @property {[name: string, byBoard: (number | null)[]][]} features the features in which the boards differ
 * @property {string[]} counters
 * @property {string[]} boards
 * @property {string[]} boardHashes
 * @property {number[]} furtherBoards the boards that the ranking leaves out, ascending
 * @property {Record<number, string>} quotedBoards the names that a shell needs quoted
 * @property {string} replayFlags what follows `replay SOLVER BOARD` to get a play's page
 * @property {Solver[]} solvers best first
 * @property {number} latest the solver that played last
 * @property {Pair[]} pairs
 * @property {Gaps} gaps
 */

/**
 * The table of `report --by-board`, and the performance profile.
 * @typedef {object} Gaps
 * @property {string[]} titles the headings of the figures
 * @property {GapSection[]} boards
 * @property {GapSection} totals
 * @property {string[]} notes
 * @property {"published" | "best known"} reference what the gaps are to
 * @property {number} boardCount how many boards the ranking covers
 * @property {{ gap: number, boards: number }[][]} profiles for each solver, on how many boards it is within each gap
 */

/** @typedef {{ name: string, rows: [solver: number, figures: string[]][] }} GapSection */

/** @typedef {[low: number, high: number]} Interval */
/** @typedef {"mean" | "relative" | "rank"} Measure */
/** @typedef {{ mean: string, interval: string | null }} Written a figure as the host writes it */

/**
 * One version of a solver.
 * @typedef {object} Solver
 * @property {string} id its name in the address, which no later run changes
 * @property {string} name
 * @property {string} baseName its name without version and parameters
 * @property {string[]} params each as `KEY=VALUE`
 * @property {string} family its name and parameters, which its versions share
 * @property {number} number counts the versions of its name, from 1
 * @property {string} hash the start of its version's hash
 * @property {string[]} tags
 * @property {string} version its number, hash and tags, in words
 * @property {boolean} isEarlier whether its name alone means another version
 * @property {number} lastPlayed orders the solvers by their latest plays
 * @property {string} argument names it in a command
 * @property {string | null} place null if it lacks some of the ranking's boards
 * @property {boolean} isEliminated
 * @property {boolean} isUnconfirmed whether the row above leads it only in games of different runs
 * @property {number} shortOfTime in how many of the ranking's plays other work kept it waiting
 * @property {Written} writtenScore its mean score
 * @property {Written} writtenValue its figure in the contest's measure
 * @property {number | null} value its figure in the contest's measure
 * @property {Interval | null} valueInterval
 * @property {number | null} ofBest its mean share of the best scores known
 * @property {number} slowest the time of its slowest play, in seconds
 * @property {number} played on how many of the ranking's boards it has a result
 * @property {number} furtherPlayed how many boards it played that the ranking leaves out
 * @property {number} furtherFailed on how many of those it failed
 * @property {number} solved
 * @property {number | null} moves the mean length of its answers
 * @property {number | null} seconds the mean time of its plays
 * @property {Plays} plays
 */

/**
 * A solver's plays, a column for each property, in the order of the boards.
 * @typedef {object} Plays
 * @property {number[]} board
 * @property {(number | null)[]} score null for a failure
 * @property {number[]} seconds
 * @property {number[]} moves
 * @property {number[]} mebibytes
 * @property {Record<number, string>} failures verdicts, by board
 * @property {number[]} best the boards on which no solver did better
 * @property {number[]} shortOfTime the boards on which other work kept the solver waiting
 * @property {(number | null)[]} share of the best score known, if the two have a ratio
 * @property {(number | null)[][]} counters a column for each of the contest's, empty if it has none
 */

/**
 * A comparison of two solvers. Differences are b less a.
 * @typedef {object} Pair
 * @property {number} a
 * @property {number} b
 * @property {Measure} measure what the differences are in
 * @property {(number | null)[]} differences for each of b's plays, if the comparison counts it
 * @property {Written} written the mean difference
 * @property {string} verdict the host's conclusion, which calls the solvers A and B
 * @property {number | null} mean
 * @property {Interval | null} interval
 * @property {number} wins the boards on which b did better
 * @property {number} ties
 * @property {number} losses the boards on which a did better
 * @property {string[]} notes
 */

/** @typedef {"red" | "blue" | "green" | "orange" | "yellow" | "violet" | "grey" | "white"} Hue */

/**
 * @typedef {object} Look
 * @property {string} name
 * @property {string} symbol its character in a board file
 * @property {string | null} letter
 * @property {"empty" | "tile" | "diamond" | "disc" | "slash" | "backslash"} shape
 * @property {"solid" | "hollow" | "crossed"} finish
 * @property {Hue} hue
 * @property {string | null} key its entry in the key, if it has one
 */

/** @typedef {{ name: string, hue: Hue, dash: "solid" | "dashed" | "dotted" }} BeamStyle */

/**
 * @typedef {object} Legend
 * @property {Look[]} looks
 * @property {BeamStyle[]} beamStyles at most 8
 * @property {string[]} gauges
 * @property {string | null} shade what the shaded part is called
 * @property {boolean} opensAtEnd
 */

/**
 * @typedef {object} Film
 * @property {number} width
 * @property {number} height
 * @property {string} frames
 * @property {string} next for each frame, a line with the move that it marks
 * @property {number} played how many moves the last frame comes after
 */

/**
 * A board or an answer. `original` says where its exact bytes are: in `shown`, in `exact`, or only
 * in the store, from which `command` writes them to a file.
 * @typedef {{ shown: string, lines: number } & (
 *   | { original: "shown" }
 *   | { original: "held", exact: string }
 *   | { original: "stored", reason: string, command: string }
 * )} Listing
 */

/** @typedef {{ turn: number, speaker: "judge" | "solver", text: string }} Message */

/**
 * The start and the end of what judge and solver said, and the number of messages between.
 * @typedef {{ head: Message[], omitted: number, tail: Message[] }} Dialogue
 */

/**
 * A game's own picture of a play, in markup that nobody has checked, or why the page has none.
 * @typedef {(
 *   | { state: "drawn", markup: string }
 *   | { state: "failed", cause: string }
 *   | { state: "skipped" }
 *   | { state: "unavailable" }
 * )} Drawing
 */

/**
 * What the page has of a play in a game of programs, apart from its board.
 * @typedef {object} Exhibit
 * @property {Listing} answer
 * @property {Dialogue | null} dialogue null unless the game is interactive
 * @property {Drawing} picture
 */

/**
 * @typedef {object} Replay
 * @property {Exhibit} [exhibit] in a game of programs, in place of the next three
 * @property {Film} film
 * @property {{ start: number, end: number }} skipped the positions that a very long play has lost
 * @property {string | null} gap a sentence on the skipped positions
 * @property {string | null} detail why the play failed
 * @property {string | null} run a sentence that says which run it is, if its board had several
 * @property {string} log
 * @property {string} command the command that plays it again
 */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ style: number, paths: Point[][] }} Beams */
/** @typedef {Point & { kind: "shade" | "next" | "fault", width: number, height: number }} Mark */

/**
 * @typedef {object} Picture
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array} cells each cell's look
 * @property {Map<number, Beams>} beams the beams, by the cell that they leave
 * @property {Mark[]} marks
 * @property {number[]} gauges
 */

export {};
