#!/usr/bin/env bash
# Builds the sample study through a one-node Slurm that lives for as long as this script does.
#
#   sudo scripts/slurm-check.sh [--compare METRICS_CSV] [TARGET...]
#
# It needs Debian's slurm-wlm and the environment in .conda/. The daemons run in namespaces of their own,
# with loopback as their only network, and read nothing but a configuration in a scratch folder.
set -euo pipefail

ROOT=$(cd "$(dirname "$0")/.." && pwd)
export PATH="$ROOT/.conda/bin:$PATH:/usr/sbin"
METRICS=results/sample/metrics.csv

fail() {
    echo "slurm-check: $*" >&2
    exit 1
}

wait_for() {
    for _ in $(seq 100); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.3
    done
    fail "gave up waiting for: $*"
}

node_is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

configure() {
    local memory_mb
    memory_mb=$(awk '/MemTotal/ {print int($2 / 1024 * 0.8)}' /proc/meminfo)
    mkdir conf state spool
    cat >conf/slurm.conf <<CONF
ClusterName=tastenet
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/completed.log
MinJobAge=43200
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=$memory_mb
PartitionName=check Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
}

start_slurm() {
    ip link set lo up
    # Slurm resolves names with AI_ADDRCONFIG, which does not count 127.0.0.1 as an address.
    ip address add 127.0.0.2/8 dev lo
    mungekey --create --keyfile munge.key
    munged --foreground --force --socket "$PWD/munge.socket" --key-file munge.key \
        --pid-file munged.pid --seed-file munge.seed >munged.log 2>&1 &
    wait_for test -S munge.socket
    # The executor plugin hides SLURM_CONF from srun. This mount is seen in our namespace alone.
    mount --bind conf /etc/slurm
    unset SLURM_CONF
    slurmctld -D >/dev/null 2>&1 &
    slurmd -D >/dev/null 2>&1 &
    wait_for node_is_idle
}

build_and_check() {
    local compare=$1 jobs completed
    shift
    mkdir build
    cd build
    # This Slurm has no accounting database, and its jobs are short.
    tastenet run "$@" --profile "$ROOT/workflow/profiles/slurm" --jobs 4 --slurm-no-account \
        --slurm-status-command squeue --slurm-init-seconds-before-status-checks 1 \
        --seconds-between-status-checks 1
    wait_for queue_is_empty
    jobs=$(find results -path '*/logs/*' -name '*.log' | wc -l)
    completed=$(grep -c JobState=COMPLETED ../completed.log || true)
    ((jobs > 0 && completed == jobs)) || fail "$jobs jobs left a log, but Slurm completed $completed"
    echo "Slurm ran all $jobs jobs."
    if [[ -n $compare ]]; then
        cmp "$compare" "$METRICS" || fail "$METRICS differs from $compare"
        echo "$METRICS is identical to $compare."
    fi
}

if [[ ${1:-} == --inside ]]; then
    shift
    configure
    start_slurm
    build_and_check "$@"
    exit
fi

compare=
if [[ ${1:-} == --compare ]]; then
    [[ -f ${2:-} ]] || fail "--compare needs the metrics.csv of a local build"
    compare=$(realpath "$2")
    shift 2
fi
((EUID == 0)) || fail "run this as root, which Slurm's daemons and their namespaces need"
for program in slurmctld slurmd sbatch munged unshare ip; do
    command -v $program >/dev/null || fail "$program is missing: apt-get install slurm-wlm iproute2"
done
command -v tastenet >/dev/null || fail "tastenet is missing: run make .conda/ready"

# The jobs will have no network, so the embedding model is fetched first.
python -c "from tastenet.features.synonyms import embed
from tastenet.study.pipeline.loading import load_config
embed(['film'], load_config({})[0].features['synonyms']['model'])"
export HF_HUB_OFFLINE=1

scratch=$(mktemp -d -t tastenet-slurm-XXXXXX)
cd "$scratch"
# When the first process of a PID namespace ends, the kernel ends every other: no daemon or job outlives it.
unshare --net --mount --propagation private --pid --mount-proc --kill-child \
    "$ROOT/scripts/slurm-check.sh" --inside "$compare" "$@" &
namespace=$!
trap 'kill -KILL $namespace 2>/dev/null || true' EXIT
wait $namespace || fail "the logs are in $scratch"
trap - EXIT
echo "The build and the logs of Slurm are in $scratch."
