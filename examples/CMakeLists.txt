# Each example game builds to <build>/<name>.so.
