"""Step 2: each demo becomes a `Job`, and each job a `Result`.

runner      looks for a `stored` result, or else hands the job to one of the `executors`
process     runs it there: it picks an `interpreter`, from `environments` if the script has a header,
            furnishes a `scratch` folder, works out the `seal`, and has one of the `launchers` fork
monitor     takes the output of that fork, whose code is in `worker/`, and stops it at a limit
transcript  sorts the output into blocks and `checks`, and `scrub` takes the builder's paths out
failures    tells the user why a demo failed
"""
