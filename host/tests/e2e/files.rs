//! Files as people save them give the clean file's result, and input past a limit is refused.

use serde_json::{Value, json};

use crate::bench::{Bench, Printed, assert_contains};

const PROTEIN: &str = "RRRR\nRRBR\nRGOR\nRRRR\n";
const CRYSTAL: &str = "3\n1..\n.X.\n..2\n1\n3\n2\n0\n0\n";
/// Two lanterns at 1 each, and two crystals lit correctly at 20 each.
const ITEMS: &str = "2\n0 1 1\n2 1 2\n";
const ITEMS_SCORE: f64 = 38.0;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// The forms that every kind of file may take.
fn forms(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = clean.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let texts = [
        ("crlf", crlf.clone()),
        ("cr", clean.replace('\n', "\r")),
        ("bom", marked.clone()),
        ("ctrl-z", format!("{crlf}\u{1a}")),
        ("no last newline", clean.trim_end().to_owned()),
        ("blank lines", clean.replace('\n', " \n\n\t\n")),
        ("comments", clean.replace('\n', " # é\n# 1 2 3\n")),
        ("fence", format!("```text\n{clean}```\n")),
        ("title", format!("Board 1\n{clean}")),
        ("long title", format!("Bob's go, 2026\n-----\n\n{clean}")),
    ];
    let mut forms: Vec<_> = texts.map(|(name, text)| (name, text.into_bytes())).into();
    forms.extend([
        ("powershell", utf16(&marked, u16::to_le_bytes)),
        ("big-endian", utf16(&marked, u16::to_be_bytes)),
        ("unmarked utf-16", utf16(clean, u16::to_le_bytes)),
        ("ansi comment", [b"# caf\xe9\n", clean.as_bytes()].concat()),
    ]);
    forms
}

/// Also the forms of cells and numbers, for a text with a space between each two.
fn table_forms(spaced: &str) -> Vec<(&'static str, Vec<u8>)> {
    let quoted = format!("\"{}", spaced.replace(' ', "\",\"").replace('\n', "\"\n\""));
    let mut forms = forms(spaced);
    forms.extend(
        [
            ("lower case", spaced.to_lowercase()),
            ("commas", spaced.replace(' ', ", ")),
            ("semicolons", spaced.replace(' ', ";").replace('\n', ";;\n")),
            ("tabs", spaced.replace(' ', "\t")),
            ("no-break spaces", spaced.replace(' ', "\u{a0}")),
            ("quotes", quoted),
            ("joined", spaced.replace('\n', "\n\u{feff}")),
            ("slashes", format!("// mine\n{spaced}// end\n")),
        ]
        .map(|(name, text)| (name, text.into_bytes())),
    );
    forms
}

fn spaced(board: &str) -> String {
    let space = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(" ");
    board.lines().map(|row| space(row) + "\n").collect()
}

fn judge(bench: &Bench, board: impl AsRef<[u8]>, moves: impl AsRef<[u8]>) -> Printed {
    bench.write("my böard (2).TXT", board);
    bench.write("moves.txt", moves);
    bench.run("score 'my böard (2).TXT' moves.txt --json")
}

#[track_caller]
fn assert_score(printed: Printed, score: f64, form: &str) {
    let judged: Value = serde_json::from_str(&printed.stdout).unwrap_or_default();
    assert_eq!(judged["score"], json!(score), "{form}: {printed:?}");
}

#[test]
fn boards_and_moves_in_every_form_give_the_clean_score() {
    let bench = Bench::new();
    let protein = bench.ok("generate protein --seed 3 --size 6");
    let bonds = bench.run_with_input("stdio protein-greedy", &format!("6\n{protein}"));
    let bonds = bonds.expect(0).stdout;
    let bonds_score = bonds.lines().count() as f64;
    let bare_bonds = bonds.replace('(', " ").replace([',', ')'], "");
    for (board, moves, bare, score) in [
        (&*protein, &*bonds, &*bare_bonds, bonds_score),
        (CRYSTAL, ITEMS, ITEMS, ITEMS_SCORE),
    ] {
        for (form, board) in forms(board).into_iter().chain(table_forms(&spaced(board))) {
            assert_score(judge(&bench, board, moves), score, form);
        }
        for (form, moves) in table_forms(bare) {
            assert_score(judge(&bench, board, moves), score, form);
        }
    }
    let wide = bonds.replace('(', "（").replace(')', "）");
    assert_score(judge(&bench, &protein, wide), bonds_score, "wide brackets");
    let sheet = "row,col,type\n0,1,1\n2,1,2\n";
    assert_score(judge(&bench, CRYSTAL, sheet), ITEMS_SCORE, "no count");
}

#[test]
fn a_faulty_board_is_never_read_as_another_and_its_fault_is_placed() {
    let bench = Bench::new();
    let walled = CRYSTAL.replace("..\n.X.\n..2", "..#\n.X.#\n..2#");
    let mixed = [PROTEIN.as_bytes(), &utf16("RRRR\n", u16::to_le_bytes)].concat();
    let cut = &utf16(&CRYSTAL.replace("0\n0\n", "0\n10"), u16::to_le_bytes);
    let cases: [(Vec<u8>, &str); 9] = [
        (PROTEIN.replacen('R', "Q", 1).into(), ":1:1: 'Q' is not"),
        (format!("RRQR\n{PROTEIN}").into(), ":1:3: 'Q' is not"),
        (
            format!("Title\n{}", PROTEIN.replace('O', "0")).into(),
            ":4:3: '0' is not",
        ),
        (
            PROTEIN.replace("GO", "G").into(),
            ":3: this row has 3 cells",
        ),
        (format!("5\n{PROTEIN}").into(), ":1: the size is 5, but 4"),
        (walled.into(), ":2:4: '#' is not"),
        (
            CRYSTAL.replace("\n3\n2", "\n3,000\n2").into(),
            "five numbers",
        ),
        (mixed, ":5:2: a NUL character"),
        (cut[..cut.len() - 1].into(), ":9: after 3 rows come numbers"),
    ];
    for (board, cause) in cases {
        assert_contains(&judge(&bench, board, "").expect(2).stderr, cause);
    }
}

#[test]
fn a_mistyped_first_move_is_not_taken_for_a_title() {
    let bench = Bench::new();
    for (board, first, second) in [
        (CRYSTAL, "O 1 1", "2 1 2"),
        (CRYSTAL, "0 1 lantern", "2 1 2"),
        (PROTEIN, "Invret(1, 1, 0, 0)", "Invert(1, 1, 0, 0)"),
        (PROTEIN, "Invert 1 1 0", "Invert(1, 1, 0, 0)"),
        (PROTEIN, "1. Invert 1 1 0 0", "Invert(1, 1, 0, 0)"),
    ] {
        let printed = judge(&bench, board, format!("{first}\n{second}\n"));
        assert_contains(&printed.expect(1).stdout, "moves.txt:1: move 1");
    }
    let short = judge(&bench, CRYSTAL, ITEMS.replacen('2', "3", 1)).expect(1);
    assert_contains(
        &short.stderr,
        ":1: this line promises 3 moves, but the file has 2",
    );
}

/// The boards that a set holds.
fn boards_of(bench: &Bench, set: impl AsRef<[u8]>) -> Vec<String> {
    bench.write("Set.TOML", set);
    let shell = if cfg!(windows) { "cmd /C " } else { "" };
    let games = bench.games(&format!("'exec:{shell}echo 0' --boards Set.TOML --fresh"));
    let name = |game: &Value| game["board"].as_str().unwrap().to_owned();
    let mut names: Vec<String> = games.iter().map(name).collect();
    names.sort();
    names
}

#[test]
fn a_set_in_every_form_holds_the_same_boards() {
    let bench = Bench::new();
    bench.write("more/new.txt", CRYSTAL);
    let clean = "game = \"crystal\"\nsize = 10\nseeds = \"4-5\"\nfiles = [\"more/new.txt\"]\n";
    let mut sets = forms(clean);
    sets.extend(
        [
            (
                "case",
                clean.replace("game = \"c", "Game = \"C") + "TIME-LIMIT = \"9S\"",
            ),
            ("no-break spaces", clean.replace(' ', "\u{a0}")),
            ("quoted size", clean.replace("10", "\"10\"")),
            ("array", clean.replace("\"4-5\"", "[4, 5]")),
            ("one file", clean.replace(['[', ']'], "")),
            ("folder", clean.replace("/new.txt", "")),
            ("twice", clean.replace(']', ", 'more/../more/new.txt']")),
            ("known escape", clean.replace('/', "\\")),
            ("doubled", clean.replace('/', "\\\\")),
            (
                "titled like a key",
                format!("Game night at the club\n{clean}"),
            ),
        ]
        .map(|(name, text)| (name, text.into_bytes())),
    );
    for (form, set) in sets {
        let expected = ["crystal-10:4", "crystal-10:5", "more/new.txt"];
        assert_eq!(boards_of(&bench, set), expected, "{form}");
    }
    bench.write("more/deep/new.txt", CRYSTAL.replace('X', "."));
    let unknown_escape = r#"files = ["more\deep\new.txt"]"#;
    assert_eq!(boards_of(&bench, unknown_escape), ["more/deep/new.txt"]);
}

#[test]
fn an_unclear_set_is_refused_with_its_cause() {
    let bench = Bench::new();
    let cases: [(&[u8], &str); 8] = [
        (b"size 8\ngame = 'protein'\nseeds = 1", ":1:"),
        (b"time-limit: 1 s\ngame = 'protein'\nseeds = 1", ":1:"),
        (
            b"name = \"caf\xe9\"\n",
            ":1:12: this character is not in UTF-8",
        ),
        ("game = “protein”".as_bytes(), "use straight quotes"),
        (br#"files = ["boards\"]"#, "write a path with /"),
        (
            b"game = 'protein'\nseeds = '1-10,000'",
            ":2:9: ',000' may be part",
        ),
        (b"game = 'protein'\nGame = 'crystal'", ":2:1: duplicate key"),
        (b"size = 8\nfiles = 'a.txt'", ":1:8: a size needs a game"),
    ];
    for (set, cause) in cases {
        bench.write("set.toml", set);
        assert_contains(&bench.refusal("run --boards set.toml"), cause);
    }
}

#[test]
fn a_solver_file_in_every_form_names_the_same_program() {
    let bench = Bench::new();
    bench.write("board.txt", CRYSTAL);
    bench.write("plugins/mine/my data/note.txt", ITEMS);
    let program = if cfg!(windows) { "cmd /C type" } else { "cat" };
    let separator = if cfg!(windows) { r"\\" } else { "/" };
    let manifest =
        |command: &str| format!("name = \"Zoë\"\ngame = \"crystal\"\ncommand = {command}\n");
    let clean = manifest(&format!("\"{program} 'my data{separator}note.txt'\""));
    let words = program.replace(' ', "\", \"");
    let mut manifests = forms(&clean);
    manifests.extend(
        [
            (
                "case",
                clean.replace("command", "COMMAND").replace("game", "Game"),
            ),
            ("known escape", clean.replace(separator, "\\")),
            (
                "literal",
                manifest(&format!(r#"'{program} ".\my data\note.txt"'"#)),
            ),
            (
                "words",
                manifest(&format!(r#"["{words}", ".\my data\note.txt"]"#)),
            ),
        ]
        .map(|(name, text)| (name, text.into_bytes())),
    );
    for (form, manifest) in manifests {
        bench.write("plugins/mine/solver.toml", manifest);
        let game = &bench.games("Zoë --boards board.txt --fresh")[0];
        assert_eq!(game["score"], json!(ITEMS_SCORE), "{form}: {game}");
    }
}

/// Runs with 256 MiB of address space, where the system can limit it.
fn run_in_little_memory(bench: &Bench, line: &str) -> Printed {
    if !cfg!(target_os = "linux") {
        return bench.run(line);
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("ulimit -v 262144 && exec \"$0\" {line}")]);
    shell
        .arg(crate::bench::BOARDBENCH)
        .current_dir(bench.path(""));
    shell.output().unwrap().into()
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let bench = Bench::new();
    for name in ["huge.txt", "huge.toml"] {
        let file = std::fs::File::create(bench.path(name)).unwrap();
        file.set_len(300 << 20).unwrap();
    }
    let rows = |cell: &str, side| (cell.repeat(side) + "\n").repeat(side);
    bench.write("protein.txt", rows("R", 2000));
    bench.write("crystal.txt", format!("501\n{}1 1 1 1 1", rows(".", 501)));
    bench.write("tall.txt", "R\n".repeat(2 << 20));
    bench.write("claim.txt", "99999999999\n...\n");
    bench.write("arrays.toml", format!("seeds = {}", "[".repeat(500_000)));
    bench.write("tables.toml", format!("seeds{} = 1", ".a".repeat(250_000)));
    bench.write(
        "wide.toml",
        format!("sedes = [{}]", "{a=1},".repeat(87_000)),
    );
    bench.write("seeds.toml", "game = 'crystal'\nseeds = '1-9999999999'");
    for (line, cause) in [
        ("run --boards huge.txt", "over the limit of 4MiB"),
        ("run --boards huge.toml", "over the limit of 512KiB"),
        ("score crystal:1 huge.txt", "over the limit of 32MiB"),
        ("run --boards protein.txt", "from 4 to 64, not 2000"),
        ("run --boards crystal.txt", "1 to 500 rows"),
        ("run --boards tall.txt", "no board has over 4096 lines"),
        ("run --boards claim.txt", "99999999999 rows, but 1"),
        (
            "run --boards arrays.toml",
            ":1:17: arrays and tables nest at most 8",
        ),
        ("run --boards tables.toml", "nest at most 8 deep"),
        ("run --boards wide.toml", "unknown field `sedes`"),
        ("run --boards seeds.toml", "at most 1000000 boards"),
        (
            "run --boards protein-8:0-18446744073709551615",
            "at most 1000000 boards",
        ),
        ("run --boards protein-4000000000", "from 4 to 64"),
        (
            "generate crystal --seed 1 --size 4000000000",
            "1 to 500 rows",
        ),
    ] {
        assert_contains(&run_in_little_memory(&bench, line).expect(2).stderr, cause);
    }
}

#[test]
fn a_large_folder_keeps_its_order_leaves_out_backups_and_names_its_first_fault() {
    let bench = Bench::new();
    let names: Vec<String> = (1..=200).map(|number| format!("in/{number}.txt")).collect();
    for (cost, name) in names.iter().enumerate() {
        bench.write(name, format!("1\n.\n{cost}\n3\n2\n0\n0\n"));
    }
    bench.write("in/1.txt.bak", CRYSTAL);
    let line = "crystal-greedy --boards in --jobs 1 --time-limit 1ms";
    let games = bench.games(line);
    assert!(games.iter().map(|game| &game["board"]).eq(&names));

    for name in [&names[190], &names[70]] {
        bench.write(name, "RRRR\nRQRR\nRRRR\nRRRR\n");
    }
    assert_contains(&bench.refusal(&format!("run {line}")), "71.txt:2:2");
}

#[test]
fn a_path_that_is_not_taken_as_one_is_explained() {
    let bench = Bench::new();
    bench.write("protein-8/a.txt", PROTEIN);
    let printed = bench.run("fingerprint protein-8").expect(0);
    assert_contains(&printed.stderr, "write ./protein-8 for the file or folder");
    let refusal = bench.refusal("fingerprint protein-8/a.txt:1");
    assert_contains(&refusal, "a.txt is no set with seeds");
}
