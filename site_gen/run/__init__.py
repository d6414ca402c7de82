"""Step 2: each demo becomes a `job`, as does each of its `variants`, and each job becomes a `result`.

runner      looks for a `stored` result, or else hands the job to one of the `executors`
run_job     runs it there: it picks an `interpreter`, from `environments` if the script has a header,
            furnishes a `scratch` folder, works out the `seal`, and pins the `packages` that were used
launchers   are warm processes that `preload` numpy and pyplot, and whose `keepers` fork the demos
monitor     takes the output of such a fork, whose code is in `worker/`, and stops it at a limit
transcript  sorts the output into blocks and `checks`, and `scrub` takes the builder's paths out
screen      shows printed text as a terminal would
programs    notices that a program on PATH has changed, and `outside_writes` that a demo wrote to ../
failures    tells the user why a demo failed
"""
