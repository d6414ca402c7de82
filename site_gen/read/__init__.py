"""The first step of a build, which turns a dictionary's files into a checked `Dictionary` and runs no demo.

Start at `dictionary`, which reads the original language and then its `translations`, each through a
`folder.Folder`. `model` defines the result. The subpackages parse `yaml`, `prose`, `demos` and `citations`.
"""
