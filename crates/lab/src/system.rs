//! What the standard library lacks: CPU clocks, limits, and the tree of processes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

use crate::record::digest;
use crate::{Error, Provenance};

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

/// CPU seconds that this process has used.
pub fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// CPU seconds of the descendants that this process has waited for.
pub fn children_cpu_seconds() -> f64 {
    // SAFETY: `rusage` is plain data, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|t| t.tv_sec as f64 + t.tv_usec as f64 * 1e-6).sum()
}

pub fn host() -> String {
    let mut name = [0u8; 256];
    // SAFETY: the length is the buffer's.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    String::from_utf8_lossy(&name).trim_end_matches('\0').to_owned()
}

/// This program. On Linux it stays the same file when a new build takes its path.
pub fn executable() -> Result<PathBuf, Error> {
    if cfg!(target_os = "linux") {
        return Ok("/proc/self/exe".into());
    }
    env::current_exe().map_err(Error::at("relsieve"))
}

pub fn provenance() -> Result<Provenance, Error> {
    let path = executable()?;
    let build = digest(&fs::read(&path).map_err(Error::at(&path))?)[..12].to_owned();
    let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor = processors
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'))
        .map_or(env::consts::ARCH, |(_, name)| name.trim());
    let machine = format!("{processor}, {}", env::consts::OS);
    Ok(Provenance { version: env!("CARGO_PKG_VERSION").into(), build, host: host(), machine })
}

/// Makes this process fit to be a worker: it ends with its parent, inherits the orphans of its
/// children, and leaves no core file when it runs out of memory.
pub fn become_worker() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    // SAFETY: these calls take integers and a string constant.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, c"relsieve".as_ptr());
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        // A batch that was started with the signal ignored would hand that down.
        libc::signal(libc::SIGTERM, libc::SIG_DFL);
    }
    lower_limit(libc::RLIMIT_CORE as _, 0)
}

/// Has the calling process killed when its parent ends. Safe between `fork` and `exec`.
pub fn die_with_parent() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes integers only.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
    }
    Ok(())
}

/// Makes allocations fail past this many bytes of address space.
pub fn limit_memory(bytes: u64) -> io::Result<()> {
    lower_limit(libc::RLIMIT_AS as _, bytes)
}

fn lower_limit(resource: i32, value: u64) -> io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both pointers are to a live `rlimit`.
    let status = unsafe {
        libc::getrlimit(resource as _, &mut limit);
        limit.rlim_cur = limit.rlim_max.min(value as _);
        libc::setrlimit(resource as _, &limit)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Sends a signal to a process, or to a process group if the number is negative.
pub fn signal(target: i32, signal: i32) {
    // SAFETY: the call takes integers only.
    unsafe { libc::kill(target, signal) };
}

/// A process below this one.
pub struct Descendant {
    pub id: i32,
    pub resident_bytes: u64,
}

/// The processes below this one, as far as `/proc` shows them.
pub fn descendants() -> Vec<Descendant> {
    // SAFETY: the call takes an integer only.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let describe = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The name, in parentheses, may hold anything. Fields 4 and 24 of proc_pid_stat(5) follow.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
        let parent: i32 = fields.nth(1)?.parse().ok()?;
        let resident_bytes = fields.nth(19)?.parse::<u64>().ok()? * page;
        Some((parent, Descendant { id, resident_bytes }))
    };
    let mut children: HashMap<i32, Vec<Descendant>> = HashMap::new();
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    for (parent, child) in processes.filter_map(describe) {
        children.entry(parent).or_default().push(child);
    }
    let mut found = children.remove(&(std::process::id() as i32)).unwrap_or_default();
    let mut next = 0;
    while next < found.len() {
        found.extend(children.remove(&found[next].id).unwrap_or_default());
        next += 1;
    }
    found
}

/// Kills every process below this one, and waits for them.
pub fn kill_descendants() {
    loop {
        descendants().iter().for_each(|process| signal(process.id, libc::SIGKILL));
        // SAFETY: a null status is allowed.
        if unsafe { libc::waitpid(-1, std::ptr::null_mut(), 0) } < 0 {
            return;
        }
    }
}
