# PBS Pro. Needs the `cluster` extra: pip install ".[cluster]".
# For SGE, submit with: qsub -terse -V -cwd -pe smp {threads} -l h_vmem={resources.mem_mb}M,h_rt=0:{resources.runtime}:0
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel
jobs: 100
retries: 2
latency-wait: 60
local-cores: 2 # downloads run on the submit host
