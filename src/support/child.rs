//! The one supervisor of outside programs. It runs them without a shell, passes their output on
//! as it comes, and ends whatever they started, however they end themselves.
//!
//! Signals come from rustix and resource use from wait4. The loop is our own, because the crates
//! that wrap or wait for a child also reap it. That drops its resource use, and frees its number
//! before its group has been killed.

mod family;

#[cfg(target_os = "linux")]
pub(crate) use family::proc_bytes;
pub(crate) use family::proc_field;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use self::family::Family;
use crate::support::{Error, Result, Watch};

/// The most output that [`run`] keeps. A program that prints more is taken to be broken.
const MAX_KEPT_BYTES: usize = 64 << 20;
const TAIL_BYTES: usize = 2000;
/// How long a process that escaped the kill may keep a pipe open.
const LINGER: Duration = Duration::from_secs(2);

/// A comparison puts a file's path in this variable, to get the output of its runs' solvers.
pub(crate) const LOG_VARIABLE: &str = "POLYCOVER_RUN_LOG";
/// By the CPU clock, a comparison puts a run's seconds here, for solvers that must be told them.
pub(crate) const CPU_VARIABLE: &str = "POLYCOVER_RUN_CPU";
/// A log stops growing here.
const MAX_LOG_BYTES: u64 = 256 << 20;

/// What a program and all that it started have used so far. Only Linux shows more than `wall`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    /// The most that all have had in memory at one look.
    pub(crate) memory_bytes: u64,
}

#[derive(Default)]
pub(crate) struct Terms<'a> {
    pub(crate) input: Option<&'a [u8]>,
    /// The time between being asked to end and being killed.
    pub(crate) clean_up: Duration,
    /// Gets both of its streams, in place of any file that [`LOG_VARIABLE`] names.
    pub(crate) log: Option<&'a File>,
    /// The processor time after which it ends even without a supervisor.
    pub(crate) cpu_cap: Option<Duration>,
}

pub(crate) struct Ended {
    pub(crate) name: String,
    pub(crate) status: ExitStatus,
    /// All of the standard output from [`run`], and only its end from [`oversee`].
    pub(crate) output: Vec<u8>,
    /// The end of the standard error.
    pub(crate) errors: Vec<u8>,
    /// Whether it was told to end.
    pub(crate) ended_by_us: bool,
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    /// Of its largest process.
    pub(crate) peak_memory_bytes: Option<u64>,
    /// Of all its processes at once.
    pub(crate) joint_memory_bytes: u64,
}

impl Ended {
    /// The last line of its standard error that speaks of an error. Advice may follow it.
    pub(crate) fn error_line(&self) -> Option<String> {
        let errors = String::from_utf8_lossy(&self.errors);
        errors.lines().rfind(|line| line.to_lowercase().contains("error")).map(String::from)
    }

    /// How the program ended, with its last words.
    pub(crate) fn complaint(&self) -> String {
        let said = if self.errors.is_empty() { &self.output } else { &self.errors };
        let said = self.error_line().map_or(String::from_utf8_lossy(said), Into::into);
        let last =
            said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("it printed nothing");
        let last: String = last.trim().chars().filter(|c| !c.is_control()).take(200).collect();
        format!("`{}` failed ({}): {last}", self.name, self.status)
    }
}

pub(crate) fn scratch_folder() -> Result<TempDir> {
    TempDir::with_prefix("polycover-").map_err(|error| Error::io(std::env::temp_dir(), error))
}

/// Runs `words` to its end and keeps its output, or kills it when `watch` stops.
pub(crate) fn run(words: &[OsString], input: Option<&[u8]>, watch: &Watch) -> Result<Ended> {
    let (program, arguments) =
        words.split_first().ok_or_else(|| Error::Invalid("the command is empty".into()))?;
    let (mut command, mut output) = (Command::new(program), Vec::new());
    command.args(arguments);
    let keep = |bytes: &[u8]| {
        if output.len() + bytes.len() > MAX_KEPT_BYTES {
            let name = program.display();
            return Err(Error::Outside(format!("`{name}` printed over {MAX_KEPT_BYTES} bytes")));
        }
        output.extend_from_slice(bytes);
        Ok(())
    };
    let ended = oversee(command, Terms { input, ..Terms::default() }, |_| watch.stopped(), keep)?;
    if ended.ended_by_us { Err(Error::Stopped) } else { Ok(Ended { output, ..ended }) }
}

/// Runs `command` until it ends, or `must_end` holds. It is then asked to end, and killed after
/// `clean_up`. An error from `listen` kills it at once.
pub(crate) fn oversee(
    mut command: Command,
    Terms { input, clean_up, log, cpu_cap }: Terms,
    must_end: impl Fn(Usage) -> bool,
    mut listen: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Ended> {
    let name = command.get_program().display().to_string();
    let failed = |cause| Error::io(format!("cannot run `{name}`"), cause);
    let scratch = |error| Error::io(std::env::temp_dir(), error);
    let open = |path| File::options().append(true).open(&path).map_err(|e| Error::io(&path, e));
    let named_log =
        std::env::var_os(LOG_VARIABLE).filter(|_| log.is_none()).map(open).transpose()?;
    command.stdin(input.map_or(Ok(Stdio::null()), as_file).map_err(scratch)?);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());

    let start = Instant::now();
    let mut family = Family::start(&mut command, cpu_cap).map_err(failed)?;
    let (sender, pieces) = mpsc::sync_channel(4);
    relay(family.head.stdout.take(), true, sender.clone()).map_err(failed)?;
    relay(family.head.stderr.take(), false, sender).map_err(failed)?;
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let mut hear_until = |end: Instant| {
        while let Some(left) = end.checked_duration_since(Instant::now())
            && let Ok((is_output, bytes)) = pieces.recv_timeout(left)
        {
            if let Some(mut log) = log.or(named_log.as_ref())
                && log.metadata().is_ok_and(|about| about.len() < MAX_LOG_BYTES)
            {
                log.write_all(&bytes).map_err(scratch)?;
            }
            let tail = if is_output { &mut output } else { &mut errors };
            tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
            tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
            if is_output {
                listen(&bytes)?;
            }
        }
        Result::<()>::Ok(())
    };

    let mut asked_to_end: Option<Instant> = None;
    while asked_to_end.is_none_or(|at| at.elapsed() < clean_up) {
        let pause =
            (start.elapsed() / 50).clamp(Duration::from_micros(300), Duration::from_millis(20));
        let next_look = Instant::now() + pause;
        hear_until(next_look)?;
        thread::sleep(next_look.saturating_duration_since(Instant::now()));
        family.look();
        if family.head_has_ended() {
            break;
        } else if asked_to_end.is_none()
            && must_end(Usage { wall: start.elapsed(), ..family.usage })
        {
            family.signal(false);
            asked_to_end = Some(Instant::now());
        }
    }
    let (wall, ended_by_us) = (start.elapsed(), asked_to_end.is_some());
    let (status, peak_memory_bytes) = family.end().map_err(failed)?;
    if !ended_by_us || !clean_up.is_zero() {
        hear_until(Instant::now() + LINGER)?;
    }
    let Usage { cpu, memory_bytes: joint_memory_bytes, .. } = family.usage;
    Ok(Ended {
        name,
        status,
        output,
        errors,
        ended_by_us,
        wall,
        cpu,
        peak_memory_bytes,
        joint_memory_bytes,
    })
}

/// Judges give their input as a file, and some programs map it or ask for its size.
fn as_file(input: &[u8]) -> io::Result<Stdio> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

/// The thread ends with the pipe or the receiver. Nobody waits for it, as a read cannot be stopped.
fn relay(
    source: Option<impl Read + Send + 'static>,
    is_output: bool,
    sender: SyncSender<(bool, Vec<u8>)>,
) -> io::Result<()> {
    let mut source = source.ok_or(io::ErrorKind::BrokenPipe)?;
    let pass_on = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match source.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send((is_output, buffer[..length].to_vec())).is_ok() => {
                }
                _ => break,
            }
        }
    };
    thread::Builder::new().stack_size(1 << 17).spawn(pass_on).map(drop)
}
