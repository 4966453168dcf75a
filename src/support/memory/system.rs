//! What the system says of this process's memory, and of the limits that it puts on it.

use std::fs;
use std::path::{Path, PathBuf};

/// The bytes that are resident, and those that are mapped.
pub(super) fn in_use() -> [u64; 2] {
    let used = memory_stats::memory_stats().map(|used| [used.physical_mem, used.virtual_mem]);
    used.unwrap_or_default().map(|bytes| bytes as u64)
}

/// What the machine could still give, if it tells.
#[cfg(target_os = "linux")]
pub(super) fn available() -> Option<u64> {
    crate::support::child::proc_bytes("meminfo", "MemAvailable")
}

#[cfg(not(target_os = "linux"))]
pub(super) fn available() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    (system.total_memory() > 0).then(|| system.available_memory())
}

/// The lower of `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
pub(super) fn address_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|kind| getrlimit(kind).current).min()
}

#[cfg(not(unix))]
pub(super) fn address_limit() -> Option<u64> {
    None
}

/// The least limit of this process's control group and those above it, as a container, Slurm or
/// systemd sets them.
pub(super) fn group_limit() -> Option<u64> {
    let read = |name| fs::read(name).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).ok();
    least_limit(&read("/proc/self/cgroup")?, &read("/proc/self/mountinfo")?)
}

fn least_limit(groups: &str, mounts: &str) -> Option<u64> {
    // Past `memory.high` the kernel slows a process to a crawl. The last name is version 1's.
    let limit_in = |folder: &Path| {
        let files = ["memory.max", "memory.high", "memory.limit_in_bytes"].into_iter();
        let texts = files.flat_map(|name| fs::read_to_string(folder.join(name)));
        texts.flat_map(|text| text.trim().parse::<u64>()).min()
    };
    let limits = mounts.lines().filter_map(|mount| {
        let (top, own) = own_folder(groups, mount)?;
        own.ancestors().take_while(|folder| folder.starts_with(top)).filter_map(limit_in).min()
    });
    limits.min()
}

/// For a line of `mountinfo` that mounts control groups with memory: its folder, and ours in it.
fn own_folder<'a>(groups: &str, mount: &'a str) -> Option<(&'a str, PathBuf)> {
    let (places, kind) = mount.split_once(" - ")?;
    let [_, _, _, root, top, ..] = Vec::from_iter(places.split(' '))[..] else { return None };
    let controller = match Vec::from_iter(kind.split(' '))[..] {
        ["cgroup2", ..] => "",
        ["cgroup", _, options] if options.split(',').any(|name| name == "memory") => "memory",
        _ => return None,
    };
    let own = groups.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        controllers.split(',').any(|name| name == controller).then_some(Path::new(path))
    })?;
    // A container may see only its own part of the tree, which is then the mount's root.
    Some((top, Path::new(top).join(own.strip_prefix(root).unwrap_or(Path::new("")))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_on_the_way_to_the_root_holds() {
        let tree = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory.max", "1"),
            ("two/jobs/memory.max", "900"),
            ("two/jobs/7/memory.max", "max"),
            ("two/jobs/7/step/memory.max", "2000"),
            ("two/jobs/8/memory.high", "300"),
            ("one/memory.limit_in_bytes", "9223372036854771712"),
            ("one/user/memory.limit_in_bytes", "700"),
        ] {
            let path = tree.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{limit}\n")).unwrap();
        }
        let top = tree.path().display();
        let two = |root| format!("30 1 0:26 {root} {top}/two rw shared:4 - cgroup2 cgroup2 rw\n");
        let both = two("/") + &format!("31 1 0:27 / {top}/one rw - cgroup cgroup rw,cpu,memory\n");
        for (groups, mounts, limit) in [
            ("0::/jobs/7/step\n", two("/"), Some(900)),
            ("0::/jobs/8\n", two("/"), Some(300)),
            ("0::/\n", two("/"), None),
            ("0::/box/jobs/7\n", two("/box"), Some(900)),
            ("3:pids:/jobs/8\n2:cpu,memory:/user/shell\n0::/\n", both, Some(700)),
        ] {
            assert_eq!(least_limit(groups, &mounts), limit, "{groups}");
        }
    }
}
