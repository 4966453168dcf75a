//! Runs an outside program without a shell, and never leaves it or its files behind.

use std::ffi::OsString;
use std::fs::{self, File};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::limits::Watch;

/// A program that prints more than this is taken to be broken.
const MAX_OUTPUT_BYTES: u64 = 1 << 30;

pub(crate) struct Ended {
    pub(crate) name: String,
    pub(crate) status: ExitStatus,
    pub(crate) output: Vec<u8>,
    errors: Vec<u8>,
}

impl Ended {
    /// How the program ended, with its last words.
    pub(crate) fn complaint(&self) -> String {
        let said = String::from_utf8_lossy(if self.errors.is_empty() {
            &self.output
        } else {
            &self.errors
        });
        let last =
            said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
        let last: String = last.trim().chars().filter(|c| !c.is_control()).take(200).collect();
        format!("`{}` failed ({}): {last}", self.name, self.status)
    }
}

pub(crate) fn scratch_folder() -> Result<TempDir> {
    TempDir::with_prefix("polycover-").map_err(|error| Error::io(std::env::temp_dir(), error))
}

/// Runs `words` to its end, or kills it when `watch` stops. Files stand in for pipes, so that a
/// talkative program cannot block.
pub(crate) fn run(words: &[OsString], input: Option<&[u8]>, watch: &Watch) -> Result<Ended> {
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::Invalid("the command is empty".into()))?;
    let name = program.to_string_lossy().into_owned();
    let folder = scratch_folder()?;
    let path = |name: &str| folder.path().join(name);
    let failed = |error| Error::io(folder.path(), error);

    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null());
    if let Some(input) = input {
        fs::write(path("in"), input).map_err(failed)?;
        command.stdin(File::open(path("in")).map_err(failed)?);
    }
    command.stdout(File::create(path("out")).map_err(failed)?);
    command.stderr(File::create(path("err")).map_err(failed)?);
    // Its own process group, so that a wrapper script's children can be ended with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let spawned = command.spawn();
    let mut running =
        Running(spawned.map_err(|error| Error::Outside(format!("cannot run `{name}`: {error}")))?);

    let started = Instant::now();
    let status = loop {
        if let Some(status) = running.0.try_wait().map_err(failed)? {
            break status;
        }
        watch.check()?;
        let size = |name| fs::metadata(path(name)).map_or(0, |file| file.len());
        if size("out") + size("err") > MAX_OUTPUT_BYTES {
            return Err(Error::Outside(format!("`{name}` printed over {MAX_OUTPUT_BYTES} bytes")));
        }
        let pause = started.elapsed() / 20;
        std::thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(20)));
    };
    let read = |name| fs::read(path(name)).map_err(failed);
    Ok(Ended { name, status, output: read("out")?, errors: read("err")? })
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(Some(_)) = self.0.try_wait() {
            return;
        }
        // These fail only if the child has just ended by itself.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
