//! A child process with all that it starts. None of them outlives the [`Family`].
//!
//! On Unix they share a process group, which also keeps the terminal's Ctrl-C away. Some leave
//! it, as `timeout` does, so on Linux each look notes the descendants too.

use std::collections::BTreeMap;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{fs, io};

#[cfg(unix)]
use rustix::process::{self as unix, Pid, Signal, WaitId, WaitIdOptions};
use wait4::{ResUse, Wait4};

use super::Usage;

/// Linux counts processor time in `/proc` in hundredths of a second.
const TICK: Duration = Duration::from_millis(10);

pub(super) struct Family {
    pub(super) head: Child,
    /// The head and its descendants, parents first, each with its own processor time. The key is
    /// the start time, which tells a process from a later one with its number, and the number.
    members: BTreeMap<(u64, u32), Duration>,
    /// The own time of those that are gone, as last seen.
    departed: Duration,
    /// At least. It has no clock.
    pub(super) usage: Usage,
    sampled_peak: Option<u64>,
    is_reaped: bool,
}

impl Family {
    /// Linux ends the head after `cpu_cap`, even if this process is killed first.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub(super) fn start(command: &mut Command, cpu_cap: Option<Duration>) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let head = command.spawn()?;
        #[cfg(target_os = "linux")]
        if let seconds @ Some(_) = cpu_cap.map(|cpu| cpu.as_secs().clamp(1, u32::MAX.into())) {
            let limit = unix::Rlimit { current: seconds, maximum: seconds };
            // It fails if a lower limit holds already.
            let _ = unix::prlimit(Some(Pid::from_child(&head)), unix::Resource::Cpu, limit);
        }
        let known = Stat::of(head.id()).map(|stat| ((stat.started, head.id()), stat.own));
        let (departed, usage, sampled_peak, is_reaped) = Default::default();
        Ok(Self {
            head,
            members: known.into_iter().collect(),
            departed,
            usage,
            sampled_peak,
            is_reaped,
        })
    }

    /// Notes who is alive, and what they use.
    pub(super) fn look(&mut self) {
        self.sampled_peak = memory(self.head.id(), "VmHWM").or(self.sampled_peak);
        let mut parents: Vec<u32> = self.members.keys().map(|&(_, process)| process).collect();
        let (mut with_reaped, mut resident) = (Duration::ZERO, 0);
        self.members.retain(|&(started, process), own| {
            let Some(stat) = Stat::of(process).filter(|stat| stat.started == started) else {
                self.departed += *own;
                parents.retain(|&parent| parent != process);
                return false;
            };
            *own = stat.own;
            with_reaped += stat.own + stat.reaped;
            resident += memory(process, "VmRSS").unwrap_or(0);
            true
        });
        while let Some(parent) = parents.pop() {
            for (child, stat) in children(parent) {
                if self.members.insert((stat.started, child), stat.own).is_none() {
                    parents.push(child);
                }
            }
        }
        // One sum lacks the processes that nobody waited for, and the other those between two looks.
        let as_seen = self.departed + self.members.values().sum::<Duration>();
        self.usage.cpu = self.usage.cpu.max(with_reaped).max(as_seen);
        self.usage.memory_bytes = self.usage.memory_bytes.max(resident);
    }

    /// Kills what is left, and returns the head's status, and the peak memory of the largest.
    pub(super) fn end(&mut self) -> io::Result<(ExitStatus, Option<u64>)> {
        self.look();
        self.signal(true);
        self.is_reaped = true;
        let ResUse { status, rusage } = self.head.wait4()?;
        // Linux starts a child's figure at its parent's peak, so only a higher one is its own.
        let inherited = memory(std::process::id(), "VmHWM").unwrap_or(0);
        let own = Some(rusage.maxrss).filter(|&bytes| bytes > inherited + inherited / 8);
        self.usage.memory_bytes = self.usage.memory_bytes.max(own.unwrap_or(0));
        self.usage.cpu = self.usage.cpu.max(rusage.utime + rusage.stime);
        Ok((status, own.or(self.sampled_peak)))
    }

    /// Leaves it unreaped, so that its number cannot pass to another process yet.
    pub(super) fn head_has_ended(&mut self) -> bool {
        #[cfg(unix)]
        let ended = unix::waitid(
            WaitId::Pid(Pid::from_child(&self.head)),
            WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
        );
        #[cfg(not(unix))]
        let ended = self.head.try_wait();
        !matches!(ended, Ok(None))
    }

    /// Asks the head to end, or kills all. Signals fail only when nothing is left to receive them.
    #[cfg(unix)]
    pub(super) fn signal(&mut self, kills: bool) {
        let head = Pid::from_child(&self.head);
        if !kills {
            return unix::kill_process(head, Signal::TERM).unwrap_or(());
        }
        let others = self.members.keys().filter_map(|&(_, id)| Pid::from_raw(id as i32));
        for process in others.chain([head]) {
            // A group bears the number of the process that founded it.
            let _ = unix::kill_process_group(process, Signal::KILL);
            let _ = unix::kill_process(process, Signal::KILL);
        }
    }

    #[cfg(not(unix))]
    pub(super) fn signal(&mut self, _kills: bool) {
        let _ = self.head.kill();
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.end();
        }
    }
}

fn children(process: u32) -> Vec<(u32, Stat)> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|thread| fs::read_to_string(thread.path().join("children"))).collect();
    lists
        .split_whitespace()
        .flat_map(str::parse)
        .filter_map(|id| Some((id, Stat::of(id)?)))
        .collect()
}

struct Stat {
    started: u64,
    own: Duration,
    /// The time of the children that it has waited for.
    reaped: Duration,
}

impl Stat {
    fn of(process: u32) -> Option<Self> {
        let stat = fs::read(format!("/proc/{process}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The second field is the program's name, which may hold anything.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time = |user| Some(TICK * u32::try_from(field(user)? + field(user + 1)?).ok()?);
        Some(Self { started: field(22)?, own: time(14)?, reaped: time(16)? })
    }
}

/// The bytes that a living process has in memory (`VmRSS`), or had at most since it loaded its
/// program (`VmHWM`).
fn memory(process: u32, name: &str) -> Option<u64> {
    proc_bytes(&format!("{process}/status"), name)
}

/// A [`proc_field`] that is a size.
pub(crate) fn proc_bytes(file: &str, name: &str) -> Option<u64> {
    Some(proc_field(file, name)?.strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
}

/// The value on the line `name: value` of a file in Linux's `/proc`.
pub(crate) fn proc_field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(format!("/proc/{file}")).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim().into())
}
