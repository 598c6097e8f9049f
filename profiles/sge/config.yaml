# Grid Engine. Needs the `cluster` extra: pip install ".[cluster]".
# h_rss limits the memory that is used. h_vmem would count address space, of which torch reserves far more.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -terse -V -cwd -pe smp {threads} -l h_rss={resources.mem_mb}M,h_rt=$(({resources.runtime} * 60))
cluster-generic-status-cmd: sge-status.sh
cluster-generic-cancel-cmd: qdel
jobs: 100
retries: 2
latency-wait: 60
local-cores: 2 # downloads run on the submit host
