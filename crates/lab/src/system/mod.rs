//! What the standard library lacks: clocks, limits, and the tree of processes.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod platform;
mod tree;

use std::path::PathBuf;
use std::time::{Instant, SystemTime, UNIX_EPOCH};
use std::{env, fs};

use cpu_time::ProcessTime;
use sysinfo::{CpuRefreshKind, System};

pub use self::platform::*;
pub use self::tree::Tree;
use crate::{Error, Provenance, digest};

/// Milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}

/// Measures the CPU time of this process.
#[derive(Clone, Copy)]
pub struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }

    pub fn seconds(&self) -> f64 {
        let cpu = self.1.elapsed().as_secs_f64();
        let wall = self.0.elapsed().as_secs_f64();
        // Where the two agree within a step of the CPU clock, the wall clock is the finer.
        if (wall - cpu).abs() < CPU_CLOCK_STEP { wall } else { cpu }
    }
}

pub fn host() -> String {
    System::host_name().unwrap_or_default()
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
    let brand = || {
        let mut system = System::new().ok()?;
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned()).filter(|brand| !brand.is_empty())
    };
    let machine =
        format!("{}, {}", brand().as_deref().unwrap_or(env::consts::ARCH), env::consts::OS);
    Ok(Provenance { version: env!("CARGO_PKG_VERSION").into(), build, host: host(), machine })
}
