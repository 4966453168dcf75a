//! One supervised child process. Neither it nor its own children outlive the call.
//!
//! Its output goes to unnamed files, which cannot fill up and block it as pipes would.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::machine::proc_field;
use crate::error::{Error, Result};

/// The time that a child gets to clean up between being asked to end and being killed.
const CLEAN_UP: Duration = Duration::from_secs(2);
const STDERR_TAIL_BYTES: u64 = 2000;

pub(super) struct Exit {
    pub(super) status: ExitStatus,
    /// Whether the child was told to end.
    pub(super) ended_by_us: bool,
    pub(super) wall: Duration,
    pub(super) cpu: Duration,
    pub(super) peak_memory_bytes: Option<u64>,
    pub(super) stdout: File,
    pub(super) stderr_tail: String,
}

/// Runs `command` until it ends, `allowed` has passed, or `cancelled` holds.
pub(super) fn supervise(
    mut command: Command,
    allowed: Duration,
    cancelled: impl Fn() -> bool,
) -> Result<Exit> {
    let scratch = |source| Error::io(std::env::temp_dir(), source);
    let mut stdout = tempfile::tempfile().map_err(scratch)?;
    let mut stderr = tempfile::tempfile().map_err(scratch)?;
    command.stdin(Stdio::null());
    command.stdout(stdout.try_clone().map_err(scratch)?);
    command.stderr(stderr.try_clone().map_err(scratch)?);
    let program = command.get_program().display().to_string();
    let failed = |cause| Error::Outside(format!("cannot run `{program}`: {cause}"));

    let start = Instant::now();
    let mut child = system::spawn(&mut command).map_err(failed)?;
    let mut asked_to_end: Option<Instant> = None;
    let mut sampled_peak = None;
    loop {
        let pause = start.elapsed() / 50;
        thread::sleep(pause.clamp(Duration::from_micros(300), Duration::from_millis(20)));
        sampled_peak = peak_so_far(&child.id().to_string()).or(sampled_peak);
        if system::has_ended(&mut child) || asked_to_end.is_some_and(|at| at.elapsed() > CLEAN_UP) {
            break;
        }
        if asked_to_end.is_none() && (cancelled() || start.elapsed() > allowed) {
            system::ask_to_end(&mut child);
            asked_to_end = Some(Instant::now());
        }
    }
    let wall = start.elapsed();
    system::kill_all(&mut child);
    let usage = child.wait4().map_err(failed)?;

    // Linux starts a child's figure at its parent's peak, so only a higher one is the child's own.
    let inherited = peak_so_far("self").unwrap_or(0);
    let own = Some(usage.rusage.maxrss).filter(|&bytes| bytes > inherited + inherited / 8);
    stdout.rewind().map_err(scratch)?;
    Ok(Exit {
        status: usage.status,
        ended_by_us: asked_to_end.is_some(),
        wall,
        cpu: usage.rusage.utime + usage.rusage.stime,
        peak_memory_bytes: own.or(sampled_peak),
        stdout,
        stderr_tail: tail(&mut stderr).map_err(scratch)?,
    })
}

/// The most bytes that a living process has had in memory since it loaded its program.
fn peak_so_far(process: &str) -> Option<u64> {
    let field = proc_field(&format!("{process}/status"), "VmHWM")?;
    Some(field.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

fn tail(file: &mut File) -> io::Result<String> {
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(STDERR_TAIL_BYTES)))?;
    let mut bytes = Vec::new();
    file.take(STDERR_TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).trim().into())
}

/// Signals fail only when nothing is left to receive them, so their results are ignored.
#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;

    use rustix::process::{
        Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
    };

    use super::{Child, Command, io};

    /// A group of its own keeps the terminal's Ctrl-C away, and holds any solver that it starts.
    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }

    /// Leaves the child unreaped, so that its number cannot pass to another process yet.
    pub(super) fn has_ended(child: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
    }

    pub(super) fn ask_to_end(child: &mut Child) {
        let _ = kill_process(Pid::from_child(child), Signal::TERM);
    }

    pub(super) fn kill_all(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
}

#[cfg(not(unix))]
mod system {
    use super::{Child, Command, io};

    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub(super) fn has_ended(child: &mut Child) -> bool {
        !matches!(child.try_wait(), Ok(None))
    }

    pub(super) fn ask_to_end(child: &mut Child) {
        kill_all(child);
    }

    pub(super) fn kill_all(child: &mut Child) {
        let _ = child.kill();
    }
}
