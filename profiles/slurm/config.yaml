# Needs the `slurm` extra: pip install ".[slurm]". Each rule sets its own memory and time, doubled on a retry.
executor: slurm
slurm-status-command: squeue # sacct would wait for good on a cluster without accounting
jobs: 100
retries: 2
latency-wait: 60
local-cores: 2 # downloads run on the submit host
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition
