//! The `relsieve` binary.

fn main() -> std::process::ExitCode {
    relsieve::main()
}
