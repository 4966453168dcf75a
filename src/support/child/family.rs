//! A child process with all that it starts. None of them outlives the [`Family`].
//!
//! On Unix they share a process group, which also keeps the terminal's Ctrl-C away. Some leave
//! it, as `timeout` does, so on Linux each look notes the descendants too.

use std::collections::BTreeSet;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io};

use wait4::{ResUse, Wait4};

pub(super) struct Family {
    head: Child,
    /// Numbers with their start times, which tell a process from a later one with its number.
    descendants: BTreeSet<(u32, u64)>,
    sampled_peak: Option<u64>,
    is_reaped: bool,
}

impl Family {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let head = command.spawn()?;
        Ok(Self { head, descendants: BTreeSet::new(), sampled_peak: None, is_reaped: false })
    }

    pub(super) fn take_pipes(&mut self) -> (Option<ChildStdout>, Option<ChildStderr>) {
        (self.head.stdout.take(), self.head.stderr.take())
    }

    /// Notes who is alive, and the head's memory.
    pub(super) fn look(&mut self) {
        self.sampled_peak = peak_so_far(&self.head.id().to_string()).or(self.sampled_peak);
        self.descendants.retain(|&(process, started)| start_time(process) == Some(started));
        let known = self.descendants.iter().map(|&(process, _)| process);
        let mut parents: Vec<u32> = known.chain([self.head.id()]).collect();
        while let Some(parent) = parents.pop() {
            for child in children(parent) {
                if start_time(child).is_some_and(|at| self.descendants.insert((child, at))) {
                    parents.push(child);
                }
            }
        }
    }

    /// Kills what is left, and returns the head's status, processor time and peak memory.
    pub(super) fn end(&mut self) -> io::Result<(ExitStatus, Duration, Option<u64>)> {
        self.look();
        self.kill();
        self.is_reaped = true;
        let ResUse { status, rusage } = self.head.wait4()?;
        // Linux starts a child's figure at its parent's peak, so only a higher one is its own.
        let inherited = peak_so_far("self").unwrap_or(0);
        let own = Some(rusage.maxrss).filter(|&bytes| bytes > inherited + inherited / 8);
        Ok((status, rusage.utime + rusage.stime, own.or(self.sampled_peak)))
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.end();
        }
    }
}

/// Signals fail only when nothing is left to receive them, so their results are ignored.
#[cfg(unix)]
mod signals {
    use rustix::process::{
        Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
    };

    impl super::Family {
        /// Leaves it unreaped, so that its number cannot pass to another process yet.
        pub(in crate::support::child) fn head_has_ended(&mut self) -> bool {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            !matches!(waitid(WaitId::Pid(Pid::from_child(&self.head)), options), Ok(None))
        }

        pub(in crate::support::child) fn ask_to_end(&mut self) {
            let _ = kill_process(Pid::from_child(&self.head), Signal::TERM);
        }

        pub(super) fn kill(&mut self) {
            let others = self.descendants.iter().filter_map(|&(id, _)| Pid::from_raw(id as i32));
            for process in others.chain([Pid::from_child(&self.head)]) {
                // A group bears the number of the process that founded it.
                let _ = kill_process_group(process, Signal::KILL);
                let _ = kill_process(process, Signal::KILL);
            }
        }
    }
}

#[cfg(not(unix))]
impl Family {
    pub(super) fn head_has_ended(&mut self) -> bool {
        !matches!(self.head.try_wait(), Ok(None))
    }

    pub(super) fn ask_to_end(&mut self) {
        self.kill();
    }

    fn kill(&mut self) {
        let _ = self.head.kill();
    }
}

fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    lists.split_whitespace().flat_map(str::parse).collect()
}

fn start_time(process: u32) -> Option<u64> {
    let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
    // The 22nd field. The second is the program's name, which may hold anything.
    String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(19)?.parse().ok()
}

/// The most bytes that a living process has had in memory since it loaded its program.
fn peak_so_far(process: &str) -> Option<u64> {
    let field = proc_field(&format!("{process}/status"), "VmHWM")?;
    Some(field.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The value on the line `name: value` of a file in Linux's `/proc`.
pub(crate) fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{file}")).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().into())
}
