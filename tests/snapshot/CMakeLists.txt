foothold_test(snapshot SOURCES snapshot_test.c USES checker_snapshot)
