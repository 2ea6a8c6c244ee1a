//! Finds the helper's descendants by reading the parent of each process in `/proc`. This is only
//! needed when the helper does not trace the program.

use std::collections::{HashMap, HashSet};

use rustix::process::{Pid, getpid};

use super::proc::{self, ProcFolder};

#[derive(Default)]
pub struct DescendantScanner {
    /// The processes that are known not to be descendants. Later scans do not read them again.
    unrelated: HashSet<ProcFolder>,
}

impl DescendantScanner {
    /// Returns the descendants of the helper. Every parent comes before its children.
    pub fn scan(&mut self) -> Vec<Pid> {
        let mut processes: HashSet<ProcFolder> = proc::all_processes().collect();
        let parents: HashMap<Pid, Option<Pid>> = processes
            .difference(&self.unrelated)
            .map(|process| (process.pid, proc::parent(process.pid)))
            .collect();

        // This is a breadth-first search that starts at the helper.
        let mut tree = vec![getpid()];
        let mut next = 0;
        while let Some(&current) = tree.get(next) {
            for (&pid, &parent) in &parents {
                if parent == Some(current) {
                    tree.push(pid);
                }
            }
            next += 1;
        }

        // If the parent of a process exited during the scan, the process may be a descendant that
        // the search could not reach. It is left out of `unrelated`, to be read again next time.
        let listed: HashSet<Pid> = processes.iter().map(|process| process.pid).collect();
        let has_lost_parent = |pid: Pid| match parents.get(&pid) {
            Some(Some(parent)) => !listed.contains(parent) || parents.get(parent) == Some(&None),
            _ => false,
        };
        processes.retain(|process| !tree.contains(&process.pid) && !has_lost_parent(process.pid));
        self.unrelated = processes;

        // The first element is the helper itself.
        tree.split_off(1)
    }
}
