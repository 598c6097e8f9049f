#!/bin/sh
# A job that PBS kills for its time or memory cannot say so itself. Print running, success or failed.
for pause in 5 20 0; do
    report=$(qstat -f -x "$1" 2>/dev/null) && break
    sleep "$pause" # a busy server drops requests
done
if [ -n "$report" ] && ! echo "$report" | grep -q 'job_state = [FC]'; then
    echo running
elif echo "$report" | grep -qi 'exit_status = 0$'; then
    echo success
else
    echo failed
fi
