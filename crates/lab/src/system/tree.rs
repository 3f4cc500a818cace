use std::collections::HashMap;
use std::io;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, Signal, System};

use super::platform::{reap, reaped_cpu_seconds};

/// The processes below this one, as of the last [`Tree::refresh`].
pub struct Tree {
    system: System,
    members: Vec<Pid>,
    /// The CPU milliseconds of each process that was ever seen, by its id and its start.
    spent: HashMap<(Pid, u64), u64>,
}

impl Tree {
    pub fn new() -> io::Result<Self> {
        let system = System::new().map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { system, members: Vec::new(), spent: HashMap::new() })
    }

    /// Takes a pass over all processes of the machine.
    pub fn refresh(&mut self) {
        let figures = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, figures);
        let mut children: HashMap<Pid, Vec<Pid>> = HashMap::new();
        for (&id, process) in self.system.processes() {
            process.parent().into_iter().for_each(|p| children.entry(p).or_default().push(id));
        }
        self.members = children.remove(&Pid::from_u32(std::process::id())).unwrap_or_default();
        let mut next = 0;
        while let Some(id) = self.members.get(next) {
            let process = &self.system.processes()[id];
            self.spent.insert((*id, process.start_time()), process.accumulated_cpu_time());
            self.members.extend(children.remove(id).unwrap_or_default());
            next += 1;
        }
    }

    fn processes(&self) -> impl Iterator<Item = &Process> {
        self.members.iter().filter_map(|&id| self.system.process(id))
    }

    pub fn resident_bytes(&self) -> u64 {
        self.processes().map(Process::memory).sum()
    }

    /// On Unix this is exact after [`Tree::kill`]. Before, it lacks what lived between two passes.
    pub fn cpu_seconds(&self) -> f64 {
        (self.spent.values().sum::<u64>() as f64 / 1e3).max(reaped_cpu_seconds())
    }

    pub fn is_suspended(&self) -> bool {
        self.processes().any(|process| process.status() == ProcessStatus::Stop)
    }

    /// Sends SIGTERM to each process, where there is such a signal.
    pub fn ask_to_end(&self) {
        for process in self.processes() {
            process.kill_with(Signal::Term);
        }
    }

    /// Kills each process, and any that they start meanwhile.
    pub fn kill(&mut self) {
        loop {
            self.refresh();
            for process in self.processes() {
                process.kill();
            }
            if !reap() {
                return;
            }
        }
    }
}
