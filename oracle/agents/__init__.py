"""Agents' claims about their own work: finding them, checking them, and the hosts that they run in.

A hook starts before and after each tool call, so this file imports nothing, and the modules on that
path (`events`, `calls`, `shell`, `programs`, `summaries`, `masking`, `hints`, `journal`, `projects`,
`hosts.hooks` and each host's module) load no other library.
"""
