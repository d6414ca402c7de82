"""The code on the demo's side. It runs in the demo's own environment, so it uses the standard library alone.

launcher    imports numpy and pyplot once, and forks as many keepers as there are demos at a time
└ keeper    forks a demo, waits for it, ends every process that it left, and then takes the next
  └ script  seals itself with `landlock` and `guard`, and runs with the `recorder` looking on,
            until `teardown` ends it
"""
