//! The command-line program: a thin layer over the library.

mod cli;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap();
    cli::run()
}

/// glibc reserves 64 MB of address space for each thread's heap, which under `ulimit -v` is lost to
/// the work. Only the environment at the start can change that, so the program starts again.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn share_one_heap() {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Resource, getrlimit};

    const HEAPS: &str = "MALLOC_ARENA_MAX";
    let is_tight = getrlimit(Resource::As).current.is_some_and(|bytes| bytes <= 1 << 30);
    let mut words = std::env::args_os();
    if is_tight
        && std::env::var_os(HEAPS).is_none()
        && let (Ok(program), Some(name)) = (std::env::current_exe(), words.next())
    {
        // It returns only if it fails, and the memory budget holds either way.
        let _ = std::process::Command::new(program).arg0(name).args(words).env(HEAPS, "1").exec();
    }
}
