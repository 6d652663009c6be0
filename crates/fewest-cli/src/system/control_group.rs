//! The memory limits of Linux's control groups, by which containers and schedulers bound a process.

use std::fs;
use std::path::Path;

/// Where one version of control groups keeps its figures.
struct Version {
    /// The controller that names this hierarchy in `/proc/self/cgroup`.
    controller: &'static str,
    folder: &'static str,
    /// Beyond the first the kernel kills. Beyond any other it slows the group nearly to a halt.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which the kernel gives up before it kills.
    cached: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        controller: "",
        folder: "sys/fs/cgroup",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        cached: ["active_file", "inactive_file"],
    },
    Version {
        controller: "memory",
        folder: "sys/fs/cgroup/memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        cached: ["total_active_file", "total_inactive_file"],
    },
];

/// The least room that the process's group or any group above it has left, if one has a limit.
/// A group's usage includes all its members. `root` is that of the file system.
pub(super) fn room(root: &Path) -> Option<u64> {
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let least = |version: &Version| {
        let own = Path::new(version.own_group(&memberships)?.trim_start_matches('/'));
        // A container sees its own group at the top, where the folders below may not exist.
        let top = root.join(version.folder);
        own.ancestors().filter_map(|group| version.room(&top.join(group))).min()
    };
    VERSIONS.iter().filter_map(least).min()
}

impl Version {
    fn own_group<'a>(&self, memberships: &'a str) -> Option<&'a str> {
        memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            controllers.split(',').any(|name| name == self.controller).then_some(group)
        })
    }

    fn room(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).unwrap_or_default();
        let limit: u64 =
            self.limits.iter().filter_map(|name| read(name).trim().parse().ok()).min()?;
        let usage: u64 = read(self.usage).trim().parse().unwrap_or(0);
        let cached = |line: &str| {
            let (name, bytes) = line.split_once(' ')?;
            bytes.parse::<u64>().ok().filter(|_| self.cached.contains(&name))
        };
        let cached = read("memory.stat").lines().filter_map(cached).sum();
        Some(limit.saturating_sub(usage.saturating_sub(cached)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_with(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let groups = files.iter().map(|(path, text)| (format!("sys/fs/cgroup/{path}"), *text));
        for (path, text) in groups.chain([("proc/self/cgroup".to_owned(), memberships)]) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        room(root.path())
    }

    #[test]
    fn a_parent_counts_its_other_members_but_not_cached_files() {
        let files = [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "900\n"),
            ("job/memory.stat", "anon 600\nfile 350\nactive_file 100\ninactive_file 200\n"),
            ("job/step/memory.max", "800\n"),
            ("job/step/memory.current", "10\n"),
        ];
        assert_eq!(room_with("0::/job/step\n", &files), Some(400));
    }

    #[test]
    fn a_leaf_with_no_limit_of_its_own_has_its_parents() {
        let files = [("job/memory.max", "1000\n"), ("job/step/memory.max", "max\n")];
        assert_eq!(room_with("0::/job/step/task\n", &files), Some(1000));
        assert_eq!(room_with("0::/other\n", &files), None);
    }

    #[test]
    fn the_point_of_throttling_is_a_limit_too() {
        for (max, high, room) in [("max", "700", 600), ("900", "700", 600), ("500", "max", 400)] {
            let files =
                [("job/memory.max", max), ("job/memory.high", high), ("job/memory.current", "100")];
            assert_eq!(room_with("0::/job/step\n", &files), Some(room));
        }
    }

    #[test]
    fn a_container_of_the_first_version_finds_its_limit_at_the_top() {
        let files =
            [("memory/memory.limit_in_bytes", "500\n"), ("memory/memory.usage_in_bytes", "100\n")];
        assert_eq!(room_with("5:cpu:/\n4:memory,blkio:/box/1\n0::/\n", &files), Some(400));
    }
}
