/* The boardbench plugin ABI. Generated from abi.rs; do not edit.
 *
 * A plugin is a shared library with one constant and one function:
 *
 *     #include "boardbench.h"
 *
 *     BOARDBENCH_PLUGIN("my-solver", "protein");
 *
 *     BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {
 *         BoardbenchMove move = {BOARDBENCH_GIVE_UP, 0, {0}};
 *         return move;
 *     }
 *
 *     cc -O2 -shared -fPIC my-solver.c -o plugins/my-solver.so
 *
 * Each board is played in a new process, so static variables can hold a game's state.
 *
 * "protein": `cells` are the letters R, B, G and O as they stand now, and `numbers` are the
 * protein's left, top, width and height, where width 0 means one cell. A move's operation is
 * a BOARDBENCH_PROTEIN_* and its arguments are a rectangle in the same form. The game ends by
 * itself.
 *
 * "crystal": `cells` are the bare board ('.', 'X', '1' to '6'), and `numbers` are the costs of a
 * lantern, a mirror and an obstacle, the most mirrors and the most obstacles. A move's operation
 * is the item's character ('1', '2', '4', '/', '\\' or 'X') and its arguments are row and column.
 * End with BOARDBENCH_FINISH.
 *
 * A game made of programs (a game.toml): `cells` is text, `width` its length and `height` 1.
 * Under a `judge` it starts as the whole board. Under an `interactor` or a `tester` it starts
 * empty, and each BOARDBENCH_LISTEN adds a line. It may move between calls, so keep offsets and
 * not pointers. Answer with BOARDBENCH_SAY, newlines included, and end with BOARDBENCH_FINISH.
 */

#ifndef BOARDBENCH_H
#define BOARDBENCH_H

#include <stddef.h>
#include <stdint.h>

/**
 * The version of this ABI.
 */
#define BOARDBENCH_ABI_VERSION 1

/**
 * Action: make the move in `operation` and `arguments`.
 */
#define BOARDBENCH_PLAY 1

/**
 * Action: the answer is complete. For games that do not end by themselves.
 */
#define BOARDBENCH_FINISH 2

/**
 * Action: stop without an answer. The board's `message` may say why.
 */
#define BOARDBENCH_GIVE_UP 3

/**
 * Action: the solver caught a panic or an exception, which counts as a crash. The board's
 * `message` may hold its text.
 */
#define BOARDBENCH_PANIC 4

/**
 * Action, in a game made of programs: send the NUL-ended text in the board's `message` at once, as
 * it is. A long answer takes several calls.
 */
#define BOARDBENCH_SAY 5

/**
 * Action, in a game made of programs: add exactly one more line of input to the board's `cells`,
 * waiting for it if need be. At the input's end `cells` stays as it is.
 */
#define BOARDBENCH_LISTEN 6

/**
 * Describes a plugin, which exports it as the constant `boardbench_plugin`. The host reads it
 * from the library's file without running any code, so it must be a compile-time constant.
 */
typedef struct BoardbenchPlugin {
  /**
   * `BOARDBENCH_ABI_VERSION`. It comes first in every version of the ABI.
   */
  uint32_t abi_version;
  /**
   * The solver's name in UTF-8, padded with NUL.
   */
  char name[64];
  /**
   * The name of the game that it plays, padded with NUL.
   */
  char game[32];
} BoardbenchPlugin;

/**
 * One `--param KEY=VALUE`.
 */
typedef struct BoardbenchParam {
  /**
   * UTF-8, ended by NUL.
   */
  const char *key;
  /**
   * UTF-8, ended by NUL.
   */
  const char *value;
} BoardbenchParam;

/**
 * The position that a solver is asked to move in. The host owns it and all that it points to,
 * and every pointer is valid only until the call returns.
 */
typedef struct BoardbenchBoard {
  /**
   * The game's name, ended by NUL.
   */
  const char *game;
  /**
   * `width * height` characters, row by row, as in a board file. No NUL follows them.
   * In a game made of programs: the input so far, `width` bytes and then a NUL.
   */
  const char *cells;
  /**
   * The game's `number_count` integers.
   */
  const int64_t *numbers;
  /**
   * The user's `param_count` parameters.
   */
  const struct BoardbenchParam *params;
  /**
   * `message_capacity` writable bytes, for a NUL-ended reason to give up, or text to say.
   */
  char *message;
  /**
   * NULL in this version. A later host may point it at more data.
   */
  const void *reserved;
  /**
   * What is left of the board's time limit as this call starts, in nanoseconds.
   */
  uint64_t time_left_ns;
  /**
   * A seed for the solver's random numbers, the same throughout a game.
   */
  uint64_t seed;
  /**
   * The number of columns.
   */
  uint32_t width;
  /**
   * The number of rows.
   */
  uint32_t height;
  /**
   * The length of `numbers`.
   */
  uint32_t number_count;
  /**
   * The length of `params`.
   */
  uint32_t param_count;
  /**
   * The length of `message`.
   */
  uint32_t message_capacity;
  /**
   * How many calls came before this one: 0 in a game's first call.
   */
  uint32_t moves_made;
} BoardbenchBoard;

/**
 * A solver's answer to one call.
 */
typedef struct BoardbenchMove {
  /**
   * One of the actions, such as `BOARDBENCH_PLAY`.
   */
  int32_t action;
  /**
   * The kind of move, as the game defines it.
   */
  int32_t operation;
  /**
   * The move's integers, as the game defines them. Those it does not use are ignored.
   */
  int32_t arguments[6];
} BoardbenchMove;

#define BOARDBENCH_PROTEIN_FLIP_H 0
#define BOARDBENCH_PROTEIN_FLIP_V 1
#define BOARDBENCH_PROTEIN_INVERT 2
#define BOARDBENCH_PROTEIN_ROTATE_90 3
#define BOARDBENCH_PROTEIN_ROTATE_180 4
#define BOARDBENCH_PROTEIN_ROTATE_270 5

#ifndef BOARDBENCH_EXPORT
#ifdef _WIN32
#define BOARDBENCH_EXPORT __declspec(dllexport)
#else
#define BOARDBENCH_EXPORT __attribute__((visibility("default")))
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

BOARDBENCH_EXPORT extern const BoardbenchPlugin boardbench_plugin;

/* Called until the game ends, always on the same thread. */
BOARDBENCH_EXPORT BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board);

#ifdef __cplusplus
}
#endif

/* Defines `boardbench_plugin` from two string literals. */
#define BOARDBENCH_PLUGIN(name, game) \
  const BoardbenchPlugin boardbench_plugin = {BOARDBENCH_ABI_VERSION, name, game}

#endif /* BOARDBENCH_H */
