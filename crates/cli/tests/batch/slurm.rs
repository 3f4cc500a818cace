//! Submission, to scripts that play Slurm. `.ci/checks/slurm.sh` has a real one.
#![cfg(unix)]

use super::Bench;

/// Queues each task in a file named after its cluster.
const SBATCH: &str = r#"cluster=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-local}}
for word; do
  [ "$last" = -M ] || [ "$last" = --clusters ] && cluster=$word
  case $word in --array=*) tasks=${word#*=};; --clusters=*) cluster=${word#*=};; -M?*) cluster=${word#-M};; esac
  last=$word
done
for task in $(echo "$tasks" | tr , ' '); do echo "$task $last" >> "queue-$cluster"; done"#;

/// Shows nothing if the environment filters the queue.
const SQUEUE: &str = r#"cluster=${SLURM_CLUSTERS:-local}
for word; do case $word in --clusters=*) cluster=${word#*=}; echo "CLUSTER: $cluster";; esac; done
env | grep -q ^SQUEUE_ || cat "queue-$cluster" 2>/dev/null || true"#;

#[test]
fn a_queued_shard_is_not_submitted_twice() {
    let ways = [
        ("", "SQUEUE_STATES"),
        (" -- -M far", "SQUEUE_PARTITION"),
        (" -- -Mfar", "NONE"),
        (" -- --clusters far", "NONE"),
        (" -- --clusters=far", "NONE"),
        ("", "SBATCH_CLUSTERS"),
        ("", "SLURM_CLUSTERS"),
    ];
    let bench = Bench::new("instances = ['three.xml']\nseeds = [1, 2, 3]");
    bench.write_script("bin/sbatch", SBATCH);
    bench.write_script("bin/squeue", SQUEUE);
    let path = format!("{}:{}", bench.path("bin").display(), std::env::var("PATH").unwrap());
    for (number, (options, variable)) in ways.into_iter().enumerate() {
        let submitted = |options: &str, variable: &str| {
            let mut run =
                bench.command(&format!("run e.toml --out out{number} --slurm --shards 3{options}"));
            let output = run.env("PATH", &path).env(variable, "far").output().unwrap();
            let answer = String::from_utf8(output.stdout).unwrap();
            answer
                .lines()
                .find_map(|line| line.strip_prefix("submitted now: ")?.parse::<u32>().ok())
        };
        let calls =
            [submitted(options, variable), submitted(options, variable), submitted("", "NONE")];
        assert_eq!(calls, [Some(3), Some(0), Some(0)], "{options} {variable}");
    }
}
