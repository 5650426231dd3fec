//! A stored score never outlives a change to anything that its solver was built from or could read.
#![cfg(target_os = "linux")]

use std::fs;

use crate::bench::{Bench, NEARLY_SOLVED, assert_contains, assert_verdict};
use crate::project::{Project, has, scores};

const PRINT_VALUE: &str = "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", VALUE); }\n";
const CALL_F: &str =
    "#include <stdio.h>\nint f(void);\nint main(void) { printf(\"%d\\n\", f()); }\n";
const F: &str = "int f(void) { return 1; }\n";
const CARGO_PACKAGE: &str = "[package]\nname = 'mine'\nversion = '0.1.0'\nedition = '2021'\n";

/// A project whose solver `mine` is built to `./solver`.
fn built_by(build: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    let manifest = format!("name = 'mine'\nbuild = '''{build}'''\ncommand = './solver'\n");
    project.bench.write("solver.toml", manifest);
    project
}

fn cargo_project(folder: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    let target = if folder.is_empty() {
        "target"
    } else {
        "../target"
    };
    let manifest = format!(
        "name = 'mine'\ngame = 'g'\nbuild = 'cargo build --release --offline -q'\n\
         command = '{target}/release/mine'\n"
    );
    project
        .bench
        .write(&format!("{folder}solver.toml"), manifest);
    project
}

/// The score of a stored version, once its source has been restored and built anew.
#[track_caller]
fn restored_score(project: &Project, version: &str, manifest: &str) -> f64 {
    let _ = fs::remove_dir_all(project.bench.path("restored"));
    project
        .run(&format!("restore {version} restored"))
        .expect(0);
    project.score(&format!("restored/{manifest} --out other --fresh"))
}

#[test]
fn source_that_a_pattern_names_counts() {
    let mut project = built_by(
        "cc main.c src/*.c -o solver",
        &[("main.c", CALL_F), ("src/f.c", F)],
    );
    project.assert_follows_edit("", "src/f.c");
    assert_eq!(restored_score(&project, "mine@1", "solver.toml"), 1.0);
}

#[test]
fn an_object_file_that_was_built_by_hand_counts() {
    let mut project = built_by("cc main.c f.o -o solver", &[("main.c", CALL_F), ("f.c", F)]);
    project.shell("cc -c f.c");
    project.assert_follows("", |project| project.shell("sed -i s/1/2/ f.c; cc -c f.c"));
}

#[test]
fn a_header_counts_however_it_is_found() {
    for opening in [
        "#include <value.h>\n",
        "#define HEADER \"inc/value.h\"\n#include HEADER\n",
        "\u{feff}#include \"inc/value.h\"\n",
    ] {
        let source = format!("{opening}{PRINT_VALUE}");
        let files = [("main.c", &*source), ("inc/value.h", "#define VALUE 1\n")];
        let mut project = built_by("cc main.c -o solver", &files);
        project.set_variable("CPATH", project.bench.path("inc").to_str().unwrap());
        project.assert_follows_edit("", "inc/value.h");
        project.edit("inc/value.h", "2", "1");
        project.assert_follows_edit("main.c", "inc/value.h");
    }
}

#[test]
fn flags_that_make_takes_from_the_environment_count() {
    if has("make") {
        let makefile = "solver: main.c\n\tcc $(CFLAGS) main.c -o solver\n";
        let mut project = built_by("make", &[("main.c", PRINT_VALUE), ("Makefile", makefile)]);
        project.set_variable("CFLAGS", "-DVALUE=1");
        project.assert_follows("", |project| project.set_variable("CFLAGS", "-DVALUE=2"));
    }
}

#[test]
fn another_compiler_counts() {
    let compiler = which::which("cc").unwrap();
    let wrapper = format!("#!/bin/sh\nexec {} -DVALUE=1 \"$@\"\n", compiler.display());
    let mut project = built_by("cc main.c -o solver", &[("main.c", PRINT_VALUE)]);
    let (_elsewhere, wrapper) = project.install_own_command("cc", &wrapper);
    project.assert_follows_edit("", &wrapper);
}

#[test]
fn under_cargo_the_workspaces_profile_and_a_path_dependency_count_and_are_restored() {
    let workspace = "[workspace]\nresolver = '2'\nmembers = ['mine', 'shared']\n\
                     [profile.release]\ndebug-assertions = false\n";
    let member = format!("{CARGO_PACKAGE}[dependencies]\nshared = {{ path = '../shared' }}\n");
    let main = "fn main() { println!(\"{}\", shared::VALUE + u8::from(cfg!(debug_assertions))); }";
    let mut project = cargo_project(
        "mine/",
        &[
            ("Cargo.toml", workspace),
            ("mine/Cargo.toml", &member),
            ("mine/src/main.rs", main),
            (
                "shared/Cargo.toml",
                &CARGO_PACKAGE.replace("mine", "shared"),
            ),
            ("shared/src/lib.rs", "pub const VALUE: u8 = 1;"),
        ],
    );
    let solver = "mine/solver.toml";
    project.assert_follows(solver, |project| {
        project.edit("Cargo.toml", "false", "true")
    });
    project.edit("shared/src/lib.rs", "1", "5");
    assert_eq!(project.score(solver), 6.0);
    assert_eq!(restored_score(&project, "mine@2", solver), 2.0);
}

#[test]
fn an_older_file_that_is_put_back_is_built() {
    let printing = |value: u8| format!("fn main() {{ println!(\"{value}\"); }}");
    let manifest = format!("{CARGO_PACKAGE}[workspace]\n");
    let mut project = cargo_project(
        "",
        &[("Cargo.toml", &manifest), ("src/main.rs", &printing(1))],
    );
    project.assert_follows("", |project| project.put_back("src/main.rs", &printing(2)));
    assert_eq!(restored_score(&project, "mine@2", "solver.toml"), 2.0);
}

#[test]
fn a_variable_reaches_a_solver_only_on_request_and_then_its_value_counts() {
    let mut project = Project::with(&[
        ("s.sh", "echo ${BEAM:-7}"),
        ("solver.toml", "name = 'mine'\ncommand = 'sh s.sh'\n"),
    ]);
    project.set_variable("BEAM", "1");
    let warnings = project.run("run").expect(0).stderr;
    assert_eq!(warnings.matches("--pass-env BEAM").count(), 1, "{warnings}");
    assert_eq!(project.score(""), 7.0);
    project.assert_follows("--pass-env BEAM", |project| {
        project.set_variable("BEAM", "2")
    });
    project.set_variable("BEAM", "1");
    project.edit("solver.toml", "command", "env = ['BEAM']\ncommand");
    project.assert_follows("", |project| project.set_variable("BEAM", "2"));
}

#[test]
fn data_in_a_folder_called_build_counts_and_is_restored() {
    let mut project = Project::with(&[
        ("mine/s.sh", "cat build/w.txt"),
        ("mine/build/w.txt", "1"),
        ("mine/solver.toml", "game = 'g'\ncommand = 'sh s.sh'"),
    ]);
    project.assert_follows_edit("mine/solver.toml", "mine/build/w.txt");
    assert_eq!(restored_score(&project, "mine@1", "solver.toml"), 1.0);

    let source = format!("#include \"build/table.h\"\n{PRINT_VALUE}");
    let files = [("main.c", &*source), ("build/table.h", "#define VALUE 1\n")];
    let mut project = built_by("cc main.c -o solver", &files);
    project.assert_follows_edit("", "build/table.h");
    assert_eq!(restored_score(&project, "mine@1", "solver.toml"), 1.0);
}

#[test]
fn a_file_that_is_not_in_the_list_is_not_there_even_without_containment() {
    let mut project = Project::with(&[
        ("s.sh", "cat \"wei\"ghts"),
        ("weights", "1"),
        (
            "solver.toml",
            "name = 'mine'\ncommand = 'sh s.sh'\nfiles = []",
        ),
    ]);
    for flags in ["", "--no-sandbox"] {
        assert_verdict(
            &project.games(flags)[0],
            "crash",
            "add it to `files` in solver.toml",
        );
    }
    project.edit("solver.toml", "[]", "['weights']");
    project.assert_follows_edit("", "weights");
}

/// Compiles a plugin that answers with what `value` gives.
fn add_plugin(project: &Project, library: &str, declarations: &str, value: &str, flags: &str) {
    let source = format!(
        "#include <stdio.h>\n#include \"boardbench.h\"\nBOARDBENCH_PLUGIN(\"mine\", \"g\");\n{declarations}\n\
         BoardbenchMove boardbench_move_v1(const BoardbenchBoard *board) {{\n\
           static int calls;\n\
           if (calls++) return (BoardbenchMove){{.action = BOARDBENCH_FINISH}};\n\
           snprintf(board->message, board->message_capacity, \"%d\\n\", {value});\n\
           return (BoardbenchMove){{.action = BOARDBENCH_SAY}};\n}}\n"
    );
    project.bench.write("plugin.c", source);
    let include = concat!(env!("CARGO_MANIFEST_DIR"), "/../plugin-api/include");
    project.shell(&format!(
        "cc -shared -fPIC -I '{include}' plugin.c -o {library} {flags}"
    ));
}

#[test]
fn a_plugin_in_its_own_folder_brings_its_library_and_its_data() {
    let mut project = Project::with(&[("f.c", F), ("plugins/mine/extra.txt", "0")]);
    let build_helper = "cc -shared -fPIC f.c -o plugins/mine/libf.so";
    project.shell(build_helper);
    let value = "f() + fgetc(fopen(\"extra.txt\", \"r\")) - '0'";
    let flags = "-L plugins/mine -lf -Wl,-rpath,'$ORIGIN'";
    add_plugin(
        &project,
        "plugins/mine/mine.so",
        "int f(void);",
        value,
        flags,
    );
    project.assert_follows("mine", |project| {
        project.shell(&format!("sed -i s/1/2/ f.c; {build_helper}"))
    });
    project.edit("plugins/mine/extra.txt", "0", "5");
    assert_eq!(project.score("mine"), 7.0);
    assert_eq!(project.score("mine@1 --fresh"), 1.0);
}

#[test]
fn a_library_on_a_search_path_and_data_that_is_opened_count() {
    let mut project = Project::with(&[("f.c", F), ("libs/README", "")]);
    project.shell("cc -shared -fPIC f.c -o libs/libf.so");
    add_plugin(
        &project,
        "plugins/mine.so",
        "int f(void);",
        "f()",
        "-L libs -lf",
    );
    project.set_variable(
        "LD_LIBRARY_PATH",
        project.bench.path("libs").to_str().unwrap(),
    );
    project.assert_follows("mine", |project| {
        project.shell("sed -i s/1/2/ f.c; cc -shared -fPIC f.c -o libs/libf.so")
    });

    let mut project = Project::with(&[("data/w.txt", "1")]);
    add_plugin(
        &project,
        "plugins/mine.so",
        "",
        "fgetc(fopen(\"data/w.txt\", \"r\")) - '0'",
        "",
    );
    project.assert_follows_edit("mine --allow-read data", "data/w.txt");
}

#[test]
fn opened_data_that_changes_in_mid_run_ends_the_run() {
    let project = Project::with(&[("data/w.txt", "1"), ("s.sh", "cat da\"\"ta/w.txt")]);
    project
        .bench
        .write("judge.sh", project.gate() + "cat \"$1\"");
    project.set_game(&["seeds = '1-4'\ngenerate = 'echo {seed}'\njudge = 'sh judge.sh {answer}'"]);
    let arguments = "'exec:sh s.sh' --allow-read data";
    let run = project.hold(arguments);
    project.edit("data/w.txt", "1", "2");
    assert_contains(
        &run.finish().expect(2).stderr,
        "w.txt changed while solvers could read it",
    );
    project.edit("data/w.txt", "2", "1");
    let run = project.hold(arguments);
    let new = project.bench.write("data/new.txt", "");
    assert_contains(&run.finish().expect(2).stderr, "new.txt changed while");
    fs::remove_file(new).unwrap();
    assert_eq!(scores(&project.games(arguments)), [Some(1.0); 4]);
}

#[test]
fn an_edit_is_built_with_no_flag_and_stored_with_its_source() {
    let source = format!("#define VALUE 1\n{PRINT_VALUE}");
    let project = built_by("cc main.c -o solver", &[("main.c", &source)]);
    assert_eq!(project.score("--build"), 1.0);
    project.edit("main.c", "1", "2");
    assert_eq!(project.score("--tag second --note doubled"), 2.0);
    project.run("prune --keep 1").expect(0);
    assert_eq!(restored_score(&project, "mine@second", "solver.toml"), 2.0);
    project.edit("main.c", "2", "(");
    assert_contains(
        &project.run("run --strict").expect(1).stdout,
        "does not compile",
    );
}

#[test]
fn a_plugins_library_is_not_stored_with_source_that_may_not_be_built() {
    let bench = Bench::new();
    bench.write("a.txt", NEARLY_SOLVED);
    let library = bench.compile("wins", "theirs", &[]);
    bench.write("plugins/theirs/solver.c", "#error not what was built\n");
    assert!(library.exists());
    let printed = bench.run("run theirs --boards a.txt --strict").expect(0);
    assert_contains(&printed.stderr, "with no source attached");
    assert_contains(&bench.run("restore theirs old").stderr, "is not stored");
    assert!(!bench.path("old/solver.c").exists());
    bench
        .run("run theirs --boards a.txt --strict --build")
        .expect(1);
    bench.run("run theirs --boards a.txt --strict").expect(1);
}

#[test]
fn a_build_in_mid_run_changes_nothing_in_that_run() {
    let source = format!("#define VALUE 1\n{PRINT_VALUE}");
    let project = built_by("cc main.c -o solver", &[("main.c", &source)]);
    project
        .bench
        .write("judge.sh", project.gate() + "cat \"$1\"");
    project.set_game(&["seeds = '1-20'\ngenerate = 'echo {seed}'\njudge = 'sh judge.sh {answer}'"]);
    let run = project.hold("");
    project.shell("sed -i s/1/2/ main.c; cc main.c -o solver");
    assert_eq!(run.scores(), [Some(1.0); 20]);
    assert_eq!(scores(&project.games("")), [Some(2.0); 20]);
}

#[test]
fn a_crash_for_a_missing_package_is_played_again_once_it_is_installed() {
    if has("python3") {
        let mut project = Project::with(&[("s.py", "import tables\nprint(tables.VALUE)")]);
        let installed = Bench::new();
        installed.write("site-packages/other.py", "");
        project.set_variable(
            "PYTHONPATH",
            installed.path("site-packages").to_str().unwrap(),
        );
        assert_verdict(&project.games("s.py")[0], "crash", "install the package");
        installed.write("site-packages/tables.py", "VALUE = 1");
        assert_eq!(project.score("s.py"), 1.0);
    }
}

#[test]
fn a_java_file_plays_whatever_its_class_is_called() {
    if has("javac") {
        let source =
            "class Main { public static void main(String[] words) { System.out.println(1); } }";
        assert_eq!(Project::with(&[("A.java", source)]).score("A.java"), 1.0);
    }
}

#[test]
fn diff_compares_two_files_that_lie_side_by_side_and_builds_nothing() {
    let project = Project::with(&[
        ("old.py", "print(1)\n"),
        ("new.py", "print(2)\n"),
        ("old.c", "broken 1\n"),
        ("new.c", "broken 2\n"),
    ]);
    let diff = |files: &str| project.run(&format!("diff {files}")).expect(0).stdout;
    assert_eq!(
        diff("old.py new.py"),
        "--- a/old.py\n+++ b/new.py\n@@ -1 +1 @@\n-print(1)\n+print(2)\n"
    );
    assert_contains(&diff("old.c new.c"), "-broken 1\n+broken 2\n");
    assert!(!project.bench.path(".boardbench-build").exists());
}

#[test]
fn check_lists_the_files_that_play() {
    let project = Project::with(&[("s.sh", "echo 1"), ("helper.sh", ""), ("notes.txt", "")]);
    let printed = project.run("check 'exec:sh s.sh'").expect(0).stdout;
    assert_contains(&printed, "helper.sh  s.sh\n");
}

#[test]
fn two_scripts_in_one_folder_play_together() {
    let project = Project::with(&[("a.sh", "echo 1"), ("b.sh", "echo 1")]);
    assert_eq!(
        scores(&project.games("'exec:sh a.sh' 'exec:sh b.sh'")),
        [Some(1.0); 2]
    );
}

#[test]
fn a_command_of_the_users_own_that_a_script_starts_counts() {
    let mut project = Project::with(&[("run.sh", "mine")]);
    let (_elsewhere, command) = project.install_own_command("mine", "#!/bin/sh\necho 1");
    project.assert_follows_edit("'exec:sh run.sh'", &command);
}

#[test]
fn what_a_makefile_reads_counts_though_its_rules_leave_it_out() {
    if has("make") {
        let makefile = "include flags.cfg\nsolver: main.c\n\tcc $(FLAGS) main.c -o solver\n";
        let files = [
            ("main.c", PRINT_VALUE),
            ("Makefile", makefile),
            ("flags.cfg", "FLAGS = -DVALUE=1"),
        ];
        let mut project = built_by("make", &files);
        project.assert_follows_edit("", "flags.cfg");
        assert_eq!(restored_score(&project, "mine@1", "solver.toml"), 1.0);

        let elsewhere = Project::with(&[("value.h", "#define VALUE 1\n")]);
        let source = format!(
            "#include \"{}\"\n{PRINT_VALUE}",
            elsewhere.bench.path("value.h").display()
        );
        let makefile = "CFLAGS = -MMD\nsolver: main.o\n\tcc main.o -o solver\n-include main.d\n";
        let mut project = built_by("make", &[("main.c", &source), ("Makefile", makefile)]);
        project.assert_follows("", |_| elsewhere.put_back("value.h", "#define VALUE 2\n"));
    }
}

#[test]
fn a_header_that_was_only_asked_after_counts_once_it_is_there() {
    let source = format!(
        "#if __has_include(\"tuned.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n{PRINT_VALUE}"
    );
    let mut project = Project::with(&[("main.c", &source)]);
    project.assert_follows("main.c", |project| drop(project.bench.write("tuned.h", "")));
}
