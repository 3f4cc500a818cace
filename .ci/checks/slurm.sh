#!/bin/bash
# Runs a batch on a one-node Slurm of its own, which lives in private namespaces and dies with them.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  if ! command -v slurmctld munged ip | wc -l | grep -qx 3; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      slurmctld slurmd slurm-client munge iproute2 >/dev/null
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  timeout 80 unshare --net --pid --fork --mount-proc --kill-child \
    bash "$0" --inside "$scratch" "$(realpath "${RELSIEVE:?}")"
  exit
fi

scratch=$2
relsieve=$3
host=$(hostname -s)
cd "$scratch"
ip link set lo up
# Name look-up needs an address besides the usual loopback one.
ip address add 127.0.0.2/8 dev lo

fail() {
  echo "slurm: $1" >&2
  tail -n 20 ./*.log ./*/*.log >&2
  exit 1
}

# Waits until a command prints the given text.
await() {
  local text=$1
  shift
  for _ in $(seq 150); do
    [ "$("$@" 2>/dev/null)" = "$text" ] && return
    sleep 0.2
  done
  fail "'$*' never printed '$text'"
}

export SLURM_CONF=$scratch/slurm.conf
mkdir state spool
cat >slurm.conf <<END
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=main Nodes=ALL Default=YES State=UP
END
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >munge.log 2>&1 &
await munge.sock ls munge.sock
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
await idle sinfo --noheader --format=%T

# Names that a careless script would split, expand or run.
experiment="it's \$(touch ran).toml"
out="out %j \`touch ran\`"
cat >"$experiment" <<END
instances = [{ generate = "random", count = 10, parameters = { tightness = [0.4, 0.6] } }]
levels = ["gac", "r1:2", "rstar:2"]
search = ["lex"]
END

# Submits, and checks how many shards that took.
submit() {
  local expected=$1 answer
  shift
  answer=$("$relsieve" run "$experiment" --out "$out" --slurm --shards 4 -- "$@")
  grep -qx "submitted now: $expected" <<<"$answer" || fail "expected $expected shards: $answer"
}

results() {
  "$relsieve" report "$1" --format csv | cut -d, -f1-13
}

submit 4 --hold --job-name=mine
submit 0
SQUEUE_STATES=RUNNING SQUEUE_NAMES=other SQUEUE_FORMAT2=JobID submit 0
job=$(squeue --noheader --name=mine --format=%F | sort -u)
scancel "${job}_2"
scontrol release "$job"
await "" squeue --noheader
[ "$(results "$out" | wc -l)" = 46 ] || fail "three shards of four should have made 45 runs"
submit 1
await "" squeue --noheader
submit 0

"$relsieve" run "$experiment" --out local
diff <(results "$out") <(results local) || fail "the shards differ from the whole"
[ "$(cat "$out"/*.jsonl | wc -l)" = 60 ] || fail "a run was made twice"
[ "$(find "$out" -name 'slurm-*.log' | wc -l)" = 4 ] || fail "the logs are not in the folder"
[ ! -e ran ] || fail "a name was run as a command"
echo "slurm: ok"
