#!/bin/sh
# A job that Grid Engine kills for its time or memory cannot say so itself. Print running, success or failed.
for pause in 5 25 0; do
    if report=$(qstat -j "$1" 2>/dev/null); then
        echo "$report" | grep -q '^error reason' && echo failed || echo running
        exit
    fi
    report=$(qacct -j "$1" 2>/dev/null) && break
    sleep "$pause" # accounting lags behind the queue
done
if echo "$report" | grep -Eq '^failed +0 *$' && echo "$report" | grep -Eq '^exit_status +0 *$'; then
    echo success
else
    echo failed
fi
