#!/bin/bash
# Runs a command beside a small Slurm on loopback, for the tests. It needs root, and Debian's
# slurmctld, slurmd, slurm-client, munge and iproute2.
#
# The default partition has two nodes of one CPU. The partition `wide` has two nodes of two cores and
# two dummy GPUs, which bind each task to its cores. sinfo and squeue show it only with `-p wide`.
#
# The cluster has a network and process numbers of its own, so it reaches nothing else, and all of it
# ends with the command.
set -euo pipefail

if [[ -z ${GRIDWAVE_TEST_CLUSTER:-} ]]; then
    GRIDWAVE_TEST_CLUSTER=$(mktemp -d)
    export GRIDWAVE_TEST_CLUSTER
    trap 'rm -rf "$GRIDWAVE_TEST_CLUSTER"' EXIT
    unshare --net --pid --mount-proc --fork --kill-child bash "$0" "$@"
    exit
fi

cluster=$GRIDWAVE_TEST_CLUSTER
host=$(hostname -s)
chmod 755 "$cluster"
mkdir "$cluster"/{state,spool,scratch}
ip link set lo up
# With only one address, Slurm cannot resolve 127.0.0.1.
ip addr add 127.0.0.2/8 dev lo

export SLURM_CONF=$cluster/slurm.conf SINFO_PARTITION=p SQUEUE_PARTITION=p
machine="NodeHostname=$host NodeAddr=127.0.0.1 RealMemory=1000"
cat > "$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$cluster/munge.sock
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool/%n
SlurmctldPidFile=$cluster/controller.pid
SlurmdPidFile=$cluster/%n.pid
SlurmctldLogFile=$cluster/controller.log
SlurmdLogFile=$cluster/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
GresTypes=gpu
SlurmdParameters=config_overrides
ReturnToService=2
SlurmdTimeout=10
KillWait=2
NodeName=n1 $machine Port=16821 CPUs=1
NodeName=n2 $machine Port=16822 CPUs=1
NodeName=w1 $machine Port=16823 Sockets=1 CoresPerSocket=2 Gres=gpu:2
NodeName=w2 $machine Port=16824 Sockets=1 CoresPerSocket=2 Gres=gpu:2
PartitionName=p Nodes=n[1-2] Default=YES CpuBind=none State=UP
PartitionName=wide Nodes=w[1-2] State=UP
CONF
touch "$cluster"/gpu{0,1}
echo "NodeName=w[1-2] Name=gpu File=$cluster/gpu[0-1]" > "$cluster/gres.conf"

mungekey --create --keyfile="$cluster/munge.key"
munged --key-file="$cluster/munge.key" --socket="$cluster/munge.sock" --pid-file="$cluster/munge.pid" \
    --log-file="$cluster/munge.log" --seed-file="$cluster/munge.seed"
slurmctld
for node in n1 n2 w1 w2; do
    # Each node has a scratch folder that no one else sees.
    unshare --mount sh -c "mount -t tmpfs none '$cluster/scratch' && slurmd -N $node"
done

for _ in {1..100}; do
    if [[ $(timeout 2 sinfo --noheader --partition=p,wide --states=idle --format=%D) == 4 ]]; then
        "$@"
        exit
    fi
    sleep 0.2
done
echo "the test cluster did not start:" >&2
tail "$cluster"/*.log >&2
exit 1
