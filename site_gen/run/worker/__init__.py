"""The code on the demo's side. It runs in the demo's own environment, so it uses the standard library alone.

launcher    imports numpy and pyplot once, then forks for each demo
└ keeper    waits for the demo, then ends every process that it left
  └ script  seals itself with `landlock` and `guard`, and runs with the `recorder` looking on
"""
