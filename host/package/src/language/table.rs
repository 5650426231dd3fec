//! All that boardbench knows of each language. To add one, add it here.

use super::{BuildStyle, BuildingCommand, HeapVariable, Language, NotInstalled, Probe, Way};

/// A language of which nothing is known. Each one in the table states where it differs.
const UNKNOWN: Language = Language {
    name: "",
    extensions: &[],
    ways: &[],
    compiler_variable: None,
    compilers: &[],
    build_variables: &[],
    source_endings: &[],
    interpreters: &[],
    module_endings: &[],
    package_mark: None,
    packages_folders: &[],
    packages_marks: &[],
    version_files: &[],
    installation_variables: &[],
    search_paths: &[],
    settings: &[],
    heap_variables: &[],
    notices: &[],
    out_of_memory: &[],
    out_of_memory_then_backtrace: &[],
    not_found: &[],
    not_installed: None,
    building_commands: &[],
};

/// A way that makes a native program. Each one in the table states where it differs.
const NATIVE: Way = Way {
    tools: &[],
    probe: None,
    build: None,
    run: "{out}/solver{exe}",
    usual_flags: "",
    library_flags: "",
    atcoder_flags: &[],
};

/// Most contest programs are written for GCC. On macOS `g++` is Clang, and GCC has its version in its
/// name.
const CPP_WITH_GCC_HEADERS: Way = Way {
    tools: &[
        "g++", "g++-17", "g++-16", "g++-15", "g++-14", "g++-13", "g++-12", "c++",
    ],
    probe: Some(Probe {
        arguments: "-E -x c++ -",
        stdin: "#if !__has_include(<bits/stdc++.h>)\n#error\n#endif\n",
    }),
    // With -I, a program called `map` would hide that header.
    build: Some("{tool} {flags} -pthread -MD -idirafter . {files} -o {out}/solver{exe}"),
    // GCC 9 knows C++20 only as 2a.
    usual_flags: "-std=gnu++2a -O2",
    atcoder_flags: &[
        &["-std=gnu++23", "-std=gnu++2b", "-std=gnu++2a"],
        &["-O2"],
        &["-march=native", ""],
        &["-DONLINE_JUDGE -DATCODER"],
    ],
    ..NATIVE
};

pub(super) const DOTNET_SDK: Probe = Probe::with_arguments("--list-sdks");

#[rustfmt::skip]
const C_BUILD_VARIABLES: &[&str] = &[
    "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX",
    "SOURCE_DATE_EPOCH", "SDKROOT", "PATH",
];

pub const CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx"],
    ways: &[
        CPP_WITH_GCC_HEADERS,
        Way {
            tools: &["g++", "c++", "clang++"],
            probe: Some(Probe::with_arguments("-E -x c++ -")),
            build: Some(
                "{tool} {flags} -pthread -MD -idirafter . -idirafter .boardbench-build/gcc-headers \
                 {files} -o {out}/solver{exe}",
            ),
            ..CPP_WITH_GCC_HEADERS
        },
    ],
    compiler_variable: Some("CXX"),
    compilers: &["c++", "g++", "clang++"],
    build_variables: C_BUILD_VARIABLES,
    source_endings: &[".hpp", ".hh", ".hxx", ".h", ".inc", "CMakeLists.txt"],
    out_of_memory: &["std::bad_alloc"],
    ..UNKNOWN
};

/// What holds for every compiled program is here too, such as the loader's variables.
pub const C: Language = Language {
    name: "C",
    extensions: &["c"],
    ways: &[Way {
        tools: &["cc", "gcc"],
        build: Some("{tool} -O2 {flags} -pthread -MD {files} -o {out}/solver{exe} -lm"),
        atcoder_flags: &[&["-DONLINE_JUDGE -DATCODER"]],
        ..NATIVE
    }],
    compiler_variable: Some("CC"),
    compilers: &["cc", "gcc", "clang"],
    build_variables: C_BUILD_VARIABLES,
    source_endings: &[
        ".h",
        ".inc",
        ".S",
        "Makefile",
        "makefile",
        ".mk",
        "compile_flags.txt",
    ],
    installation_variables: &["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"],
    search_paths: &["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"],
    settings: &[
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "ASAN_OPTIONS",
        "LSAN_OPTIONS",
        "UBSAN_OPTIONS",
    ],
    out_of_memory: &["Cannot allocate memory", "Out of memory", "out of memory"],
    out_of_memory_then_backtrace: &["Sanitizer: requested allocation size"],
    not_found: &[
        "no such file",
        "no makefile found",
        "no rule to make target",
    ],
    not_installed: Some(NotInstalled {
        reports: &["cannot open shared object file"],
        advice: "link that library statically, install it, add it to the solver's files, or name its \
                 folder in LD_LIBRARY_PATH",
    }),
    ..UNKNOWN
};

pub const RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    ways: &[Way {
        tools: &["rustc"],
        probe: Some(Probe::with_arguments("--print sysroot")),
        build: Some(
            "{tool} -O {flags} --crate-name solver {file} --emit link,dep-info --out-dir {out}",
        ),
        usual_flags: "--edition 2021",
        atcoder_flags: &[&["--edition 2024", "--edition 2021"], &["--cfg atcoder"]],
        ..NATIVE
    }],
    compilers: &["rustc", "cargo"],
    build_variables: &[
        "RUSTFLAGS",
        "RUSTC*",
        "RUSTUP_TOOLCHAIN",
        "CARGO_BUILD_*",
        "CARGO_PROFILE_*",
    ],
    source_endings: &["Cargo.toml", "Cargo.lock"],
    version_files: &["rust-toolchain", "rust-toolchain.toml"],
    installation_variables: &[
        "CARGO_HOME",
        "RUSTUP_HOME",
        "RUSTUP_TOOLCHAIN",
        "RUST_BACKTRACE",
    ],
    settings: &["RUST_MIN_STACK"],
    out_of_memory_then_backtrace: &["memory allocation of"],
    building_commands: &[BuildingCommand {
        tool: "cargo",
        build: "cargo build --release",
        command: "target/release/NAME",
    }],
    ..UNKNOWN
};

pub const PYTHON: Language = Language {
    name: "Python",
    extensions: &["py"],
    // On Windows any of them may be a stub that only opens the Store.
    ways: &[Way {
        tools: &["python3", "python", "py"],
        probe: Some(Probe::with_arguments("--version")),
        run: "{tool} {file}",
        ..NATIVE
    }],
    interpreters: &["python", "pypy", "py"],
    module_endings: &[".py", ".pyc", "-linux-gnu.so", "-darwin.so", ".pyd"],
    package_mark: Some("__init__.py"),
    packages_folders: &["site-packages", "dist-packages"],
    packages_marks: &["pyvenv.cfg", "conda-meta"],
    version_files: &[".python-version"],
    installation_variables: &[
        "PYTHONHOME",
        "PYTHONUSERBASE",
        "PYTHONUNBUFFERED",
        "VIRTUAL_ENV",
        "CONDA_PREFIX",
        "PYENV_ROOT",
        "PYENV_VERSION",
    ],
    search_paths: &["PYTHONPATH"],
    settings: &[
        "PYTHONHASHSEED",
        "PYTHONOPTIMIZE",
        "PYTHONUTF8",
        "PYTHONIOENCODING",
    ],
    heap_variables: &[
        HeapVariable::value("PYPY_GC_MAX", "{mebibytes}MB"),
        // Otherwise it is half of the processor's largest cache.
        HeapVariable::value("PYPY_GC_NURSERY", "4MB"),
    ],
    out_of_memory: &["MemoryError"],
    not_found: &["filenotfounderror"],
    not_installed: Some(NotInstalled {
        reports: &["no module named"],
        advice: "install the package for the Python that plays, or name its folder in PYTHONPATH; \
                 add a module of your own to `files`",
    }),
    building_commands: &[
        BuildingCommand {
            tool: "uv",
            build: "uv sync",
            command: ".venv/bin/python NAME.py",
        },
        BuildingCommand {
            tool: "poetry",
            build: "poetry install",
            command: "ENVIRONMENT/bin/python NAME.py",
        },
    ],
    ..UNKNOWN
};

pub const JAVA: Language = Language {
    name: "Java",
    extensions: &["java"],
    ways: &[Way {
        tools: &["javac"],
        build: Some("{tool} -encoding {encoding} -sourcepath {root} -d {out}/classes {file}"),
        run: "java -cp {out}/classes {class}",
        ..NATIVE
    }],
    compilers: &["javac", "kotlinc"],
    source_endings: &[
        ".kt",
        ".scala",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
    ],
    interpreters: &["java"],
    module_endings: &[".class", ".jar", ".java"],
    installation_variables: &["JAVA_HOME"],
    search_paths: &["CLASSPATH"],
    settings: &["_JAVA_OPTIONS"],
    heap_variables: &[
        // `-Xmx` would clash with a command's own `-Xms`, and `MaxRAM` is ignored from JDK 27. So the
        // heap asks for the whole machine, and is then capped. The old generation must hold the
        // largest array, so it gets seven eighths. Warnings must stay out of the answer.
        HeapVariable::options(
            "JAVA_TOOL_OPTIONS",
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr \
             -XX:ErgoHeapSizeLimit={bytes} -XX:MinRAMPercentage=100 -XX:MaxRAMPercentage=100 \
             -XX:InitialRAMPercentage=100 -XX:NewRatio=7",
        ),
        // Only the launcher's variable reaches the main thread.
        HeapVariable::options("JDK_JAVA_OPTIONS", "-Xss{stack_mebibytes}m"),
    ],
    notices: &[
        "NOTE: Picked up JDK_JAVA_OPTIONS: -Xss",
        "Picked up JAVA_TOOL_OPTIONS: -XX:",
        "Picked up _JAVA_OPTIONS: -Djava.io.tmpdir=",
    ],
    out_of_memory_then_backtrace: &["java.lang.OutOfMemoryError"],
    not_found: &["nosuchfileexception"],
    not_installed: Some(NotInstalled {
        reports: &[
            "could not find or load main class",
            "noclassdeffounderror",
            "unable to access jarfile",
        ],
        advice: "check that it is built, and the class's name and the class path in its command",
    }),
    ..UNKNOWN
};

pub const CSHARP: Language = Language {
    name: "C#",
    extensions: &["cs"],
    ways: &[
        Way {
            tools: &["dotnet"],
            probe: Some(DOTNET_SDK),
            build: Some(
                "{tool} build .boardbench-build/one-file.csproj -c Release -v q --nologo {flags} \
                 --disable-build-servers -p:Source={file_list} --artifacts-path {out}/work -o {out}/bin",
            ),
            run: "dotnet {out}/bin/solver.dll",
            usual_flags: "",
            library_flags: "-p:OutputType=Library",
            atcoder_flags: &[&[BuildStyle::ATCODER_DOTNET_FLAG]],
        },
        Way {
            tools: &["mcs"],
            build: Some(
                "{tool} -optimize -unsafe -deterministic -r:System.Numerics {flags} {files} \
                 -out:{out}/solver.exe",
            ),
            run: "mono {out}/solver.exe",
            library_flags: "-target:library",
            atcoder_flags: &[&["-define:ONLINE_JUDGE,ATCODER"]],
            ..NATIVE
        },
    ],
    compilers: &["dotnet", "mcs"],
    source_endings: &[".csproj", ".props", ".sln"],
    interpreters: &["dotnet", "mono"],
    module_endings: &[".dll", ".runtimeconfig.json", ".deps.json", ".exe.config"],
    installation_variables: &[
        "DOTNET_ROOT",
        "DOTNET_CLI_*",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
    ],
    search_paths: &["MONO_PATH"],
    settings: &[
        "DOTNET_Tiered*",
        "DOTNET_TC_*",
        "DOTNET_gc*",
        "MONO_GC_PARAMS",
    ],
    heap_variables: &[HeapVariable::value("DOTNET_GCHeapHardLimit", "{hex_bytes}")],
    out_of_memory_then_backtrace: &["System.OutOfMemoryException"],
    not_found: &["filenotfoundexception"],
    not_installed: Some(NotInstalled {
        reports: &["could not load file or assembly"],
        advice: "take the solver from its project's bin folder, and put the assemblies that it needs \
                 beside it",
    }),
    building_commands: &[BuildingCommand {
        tool: "dotnet",
        build: "dotnet build -c Release -o build",
        command: "dotnet build/NAME.dll",
    }],
    ..UNKNOWN
};

const GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    ways: &[Way {
        tools: &["go"],
        build: Some("{tool} build -o {out}/solver{exe} {files}"),
        ..NATIVE
    }],
    compilers: &["go"],
    source_endings: &["go.mod", "go.sum"],
    installation_variables: &["GOROOT", "GOPATH"],
    settings: &["GOGC", "GOMAXPROCS"],
    heap_variables: &[HeapVariable::value("GOMEMLIMIT", "{mebibytes}MiB")],
    out_of_memory_then_backtrace: &["runtime: out of memory"],
    building_commands: &[BuildingCommand {
        tool: "go",
        build: "go build -o solver",
        command: "./solver",
    }],
    ..UNKNOWN
};

const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    interpreters: &["node"],
    module_endings: &[".js", ".mjs", ".cjs", "package.json"],
    packages_folders: &["node_modules"],
    search_paths: &["NODE_PATH"],
    heap_variables: &[HeapVariable::options(
        "NODE_OPTIONS",
        "--max-old-space-size={mebibytes}",
    )],
    out_of_memory_then_backtrace: &["JavaScript heap out of memory"],
    not_installed: Some(NotInstalled::package(&["cannot find module"])),
    ..UNKNOWN
};

pub const SHELL: Language = Language {
    name: "shell",
    interpreters: &["sh", "bash", "dash", "zsh", "cmd"],
    module_endings: &[".sh", ".bat"],
    version_files: &[".tool-versions"],
    not_found: &[": not found", "cannot open"],
    ..UNKNOWN
};

const RUBY: Language = Language {
    name: "Ruby",
    interpreters: &["ruby"],
    module_endings: &[".rb"],
    version_files: &[".ruby-version"],
    installation_variables: &["GEM_HOME", "GEM_PATH", "RBENV_ROOT", "RBENV_VERSION"],
    search_paths: &["RUBYLIB"],
    settings: &["RUBYOPT", "RUBY_THREAD_VM_STACK_SIZE"],
    not_installed: Some(NotInstalled::package(&["cannot load such file"])),
    ..UNKNOWN
};

const PERL: Language = Language {
    name: "Perl",
    interpreters: &["perl"],
    module_endings: &[".pl", ".pm"],
    search_paths: &["PERL5LIB"],
    not_installed: Some(NotInstalled::package(&["can't locate"])),
    ..UNKNOWN
};

const LUA: Language = Language {
    name: "Lua",
    interpreters: &["lua", "luajit"],
    module_endings: &[".lua"],
    ..UNKNOWN
};

const JULIA: Language = Language {
    name: "Julia",
    interpreters: &["julia"],
    module_endings: &[".jl"],
    installation_variables: &["JULIA_DEPOT_PATH"],
    settings: &["JULIA_NUM_THREADS"],
    heap_variables: &[HeapVariable::value("JULIA_HEAP_SIZE_HINT", "{mebibytes}M")],
    out_of_memory_then_backtrace: &["OutOfMemoryError()"],
    ..UNKNOWN
};

/// Compiled languages for which a TOML file must give the commands.
const OTHER_COMPILED: Language = Language {
    name: "other compiled languages",
    compilers: &["ghc", "ocamlopt", "nim", "zig", "dmd", "ldc2", "swiftc"],
    source_endings: &[".hs", ".ml", ".nim", ".zig", ".swift"],
    ..UNKNOWN
};

pub static LANGUAGES: [Language; 14] = [
    CPP,
    C,
    RUST,
    PYTHON,
    JAVA,
    CSHARP,
    GO,
    JAVASCRIPT,
    SHELL,
    RUBY,
    PERL,
    LUA,
    JULIA,
    OTHER_COMPILED,
];
