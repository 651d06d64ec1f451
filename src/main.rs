//! The `tdlab` program. Its code is in `cli`, where it can reach what the library keeps private.

fn main() -> std::process::ExitCode {
    tdlab::command_line()
}
