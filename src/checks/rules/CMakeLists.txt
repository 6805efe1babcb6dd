target_sources(checker_checks PRIVATE bypass.c hunt.c monitor.c rules.c shortcut.c stress.c)
