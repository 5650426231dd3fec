//! The `boardbench` command.

fn main() -> std::process::ExitCode {
    boardbench::main()
}
