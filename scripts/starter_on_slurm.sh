#!/usr/bin/env bash
# Start a one-node Slurm on loopback, run the starter through it into results/slurm, and stop it.
# Needs root, Debian's slurm-wlm, munge and iproute2, and `lexiscope` on PATH with the slurm extra.
set -euo pipefail

if [ "$$" != 1 ]; then
    # In namespaces of its own, it touches no real cluster or config, and its daemons end with it.
    exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, the resolver rejects IPv4
for folder in /etc/slurm /run; do
    mount -t tmpfs -o mode=755 tmpfs "$folder"
done
mkdir /run/munge /run/slurmctld /run/slurmd
node="$(hostname -s)"
cat >/etc/slurm/slurm.conf <<CONFIG
ClusterName=lexiscope
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=/run/slurmctld
SlurmdSpoolDir=/run/slurmd
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$node NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(free -m | awk '/^Mem/ {print int($2 * 0.9)}')
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONFIG

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
timeout 60 bash -c 'until sinfo --noheader --format %t 2>/dev/null | grep -qx idle; do sleep 1; done'

lexiscope run --starter --profile profiles/slurm --config results=results/slurm "$@"
scontrol shutdown
